// The vector kernels, for f32. kernels.cpp builds one table of them for each instruction set.
// None of them starts threads, allocates, or touches memory outside the ranges that it is given.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tenon/sdk/activation.hpp"

namespace tenon::cpu {

using sdk::Activation;

enum class Arithmetic { kAdd, kSubtract, kMultiply, kDivide };

// A piece of a row of A, `offset` elements from that row's start.
struct Segment {
  int64_t offset;
  int64_t length;
};

// C = activation(A * B + bias + residual), for some rows and one panel of columns. A is never packed: a row of it is a
// list of segments, so that it can be a row of a matrix or a convolution's window alike.
struct PanelProduct {
  std::span<const float* const> rows;
  std::span<const Segment> segments;

  // The bias, then a line for each element of a row of A. Each line has Kernels::panel_width elements.
  const float* panel;
  int64_t columns;  // how many of those count

  float* c;
  const float* residual;  // NULL, or laid out as `c`
  int64_t c_stride;
  Activation activation;
};

// One position of a sliding window.
struct Tap {
  int64_t offset;  // in elements, from the start of the input
  int64_t index;   // within the kernel
};

// Neighbouring outputs, with their channels last, whose windows have the same taps.
struct WindowRun {
  const float* input;
  std::span<const Tap> taps;  // of the first output
  int64_t input_step;         // in elements, from one output's window to the next
  float* output;
  int64_t count;
  int64_t channels;
};

struct Kernels {
  const char* isa;
  int64_t panel_width;
  int64_t tile_rows;  // a product is quickest with a multiple of this many rows

  void (*multiply_panel)(const PanelProduct& product);

  // `weights` has the bias, then a line for each tap of the kernel. Each line has `run.channels` elements.
  void (*depthwise)(const WindowRun& run, const float* weights, const Activation& activation);
  void (*max_pool)(const WindowRun& run);
  void (*sum_pool)(const WindowRun& run, float factor);

  // In these, `y` may be the same as an input.
  void (*activate)(const Activation& activation, const float* x, float* y, int64_t count);
  void (*softmax)(const float* x, float* y, int64_t count);
  void (*layer_norm)(const float* x, const float* scale, const float* bias /* may be NULL */, float epsilon, float* y,
                     int64_t count);

  // A step is not negative; 0 and 1 are quick.
  void (*arithmetic)(Arithmetic op, const float* a, int64_t a_step, const float* b, int64_t b_step, float* y,
                     int64_t count);
};

// Those that this processor can run, the best first. Never empty.
std::vector<const Kernels*> available_kernels();

}  // namespace tenon::cpu
