// Walks the outputs of a sliding window over a channels-last tensor, in runs whose taps are alike.
#pragma once

#include "step.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::cpu {

// How many of a window's taps lie before `limit`.
inline int64_t taps_before(const sdk::WindowAxis& axis, int64_t start, int64_t limit) {
  if (limit <= start) return 0;
  return start + axis.extent() <= limit ? axis.kernel : ceil_div(limit - start, axis.dilation);
}

struct Run {
  std::span<const Tap> taps;  // those inside the input, for the run's first output
  int64_t padded_taps;        // how many lie inside the input or its padding
  int64_t first;              // the output's position, counting through the batch and the spatial axes
  int64_t count;
};

class WindowWalk {
 public:
  // `input` is the whole shape: batch, channels, then the spatial axes.
  WindowWalk(const Context& context, NodeView node, DimsView input, DimsView kernel, Scratch& scratch);

  // The argument of a window kernel.
  template <class T>
  WindowRunOf<T> locate(const Run& run, const T* input, T* output) const {
    return {input, run.taps, input_step(), output + run.first * channels_, run.count, channels_};
  }
  const sdk::Window& window() const { return window_; }
  int64_t input_step() const { return window_.back().stride * channels_; }

  // Calls `body(run)`, from several threads.
  template <class Body>
  void for_each(const Body& body) const {
    const int64_t width = window_.back().output;
    const int64_t pieces = ceil_div(width, kPiece);
    const int64_t lanes = std::max<int64_t>(channels_, 16);  // few channels take as long as a whole vector
    const auto cost = static_cast<double>(std::min(width, kPiece)) * static_cast<double>(lanes * most_taps_) / 4;
    context_.parallel_for(row_count_ * pieces, cost, [&](int64_t begin, int64_t end, int64_t worker) {
      for (int64_t item = begin; item < end; ++item) {
        const int64_t stop = std::min((item % pieces + 1) * kPiece, width);
        for (int64_t x = item % pieces * kPiece; x < stop;) {
          const Run run = run_at(item / pieces, x, stop, 0, taps_ + worker * tap_stride_);
          body(run);
          x += run.count;
        }
      }
    });
  }

  // The same on this thread, for some rows of the output. Results count from the first of those, and taps from the
  // input's element `origin`.
  template <class Body>
  void for_band(int64_t begin, int64_t end, int64_t origin, int64_t worker, const Body& body) const {
    const int64_t width = window_.back().output;
    for (int64_t row = begin; row < end; ++row) {
      for (int64_t x = 0; x < width;) {
        Run run = run_at(row, x, width, origin, taps_ + worker * tap_stride_);
        run.first -= begin * width;
        body(run);
        x += run.count;
      }
    }
  }

 private:
  static constexpr int64_t kPiece = 512;

  Run run_at(int64_t row, int64_t x, int64_t stop, int64_t origin, Tap* taps) const;

  const Context& context_;
  sdk::Window window_;
  int64_t channels_;
  int64_t row_count_;
  int64_t most_taps_ = 1;
  int64_t tap_stride_ = 0;
  Tap* taps_ = nullptr;
};

}  // namespace tenon::cpu
