// Shares a batch of matrix products between threads and caches. Convolution and MatMul both end here.
#pragma once

#include "strided.hpp"
#include "weights.hpp"

namespace tenon::cpu {

// A product's left-hand side. Offsets in `a` count words.
struct LeftSide {
  Loop batch;  // its operands: the offset in the target, the offset in `a`, and the number of the weights' matrix
  Loop rows;   // its operands: the row's number, and the offset in `a`
  const float* a;
  std::span<const Segment> segments;
  int64_t fresh_per_row;  // roughly how many words of `a` a row reads that the rows near it don't
};

// The rows of one dense matrix. `whole` has to outlive the result.
inline LeftSide matrix_rows(const float* a, int64_t rows, const Segment& whole) {
  return {.batch = Loop(Dims{1}, {Dims{0}, Dims{0}, Dims{0}}),
          .rows = Loop(Dims{rows}, {Dims{1}, Dims{whole.length}}),
          .a = a,
          .segments = {&whole, 1},
          .fresh_per_row = whole.length};
}

struct Product {
  LeftSide left;
  WeightShape shape;
  const float* panels = nullptr;
  Target target;
  int64_t target_stride = 0;
  bool is_rounded = false;  // the rows are lists of ByteGroup

  // One row on one thread takes the last panels first. Done every other time, that finds more of them in cache.
  bool is_backward = false;
};

// For PanelProduct.
int64_t slice_depth(const Context& context, const WeightShape& shape);

void multiply(const Context& context, const Product& product);

// On this thread: `rows` times each panel of one matrix of f32. The target's rows are `stride` apart. Only the
// first `lines` count.
void multiply_here(const Context& context, std::span<const float* const> rows, const WeightShape& shape,
                   const float* panels, const Target& target, int64_t stride, int64_t lines = INT64_MAX);

}  // namespace tenon::cpu
