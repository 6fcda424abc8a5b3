// A convolution that filters each channel by itself, with channels last.
#pragma once

#include "windows.hpp"

namespace tenon::cpu {

// Rows are counted through the batch.
struct RowRange {
  int64_t begin;
  int64_t end;

  int64_t size() const { return end - begin; }
};

// It sees a picture, whose rows lie along the last axis. One with more than two axes has a row for each of the batch.
class DepthwiseFilter {
 public:
  struct Work {
    const float* weights = nullptr;  // as Kernels::depthwise has them
    Activation activation;
    const float* x = nullptr;
    float* y = nullptr;
  };

  DepthwiseFilter(const Context& context, NodeView node, DimsView input, DimsView kernel, Scratch& scratch);

  const sdk::WindowAxis& down() const { return down_; }
  const sdk::WindowAxis& across() const { return across_; }
  int64_t input_row_size() const { return input_row_size_; }
  int64_t output_row_size() const { return output_row_size_; }

  // The rows of the input that some rows of one picture's output meet.
  RowRange rows_read(RowRange written) const;

  // On this thread. `x` begins with the first row that is read, and `y` with the first that is written.
  void run_band(const Work& work, RowRange written, int64_t worker) const;

  // All rows, on several threads.
  void run(const Work& work) const;

 private:
  void run_row(const Work& work, int64_t row, int64_t first_read, float* y) const;

  const Context& context_;
  WindowWalk walk_;
  int64_t batch_;
  int64_t channels_;
  sdk::WindowAxis down_;
  sdk::WindowAxis across_;
  int64_t input_row_size_;
  int64_t output_row_size_;
  DepthwiseKernel kernel_ = nullptr;
};

}  // namespace tenon::cpu
