// A 3x3 convolution by Winograd's method, which does a quarter of the multiplications. A dilated one is several
// plain ones, whose pixels are interleaved.
#pragma once

#include "product.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::cpu {

class Winograd {
 public:
  // Its time over the direct way's. It is infinite for a convolution that this can't do.
  static double relative_cost(const Context& context, const View& x, const sdk::Window& window,
                              const WeightShape& shape);

  Winograd(const Context& context, View x, const sdk::Window& window, const WeightShape& shape, Scratch& scratch);

  // False if a sum was not finite. The method spreads that over a whole tile, so the direct way must then be taken.
  bool run(const float* panels, const Target& target) const;

 private:
  struct Corner {
    int64_t image;
    int64_t y;
    int64_t x;
  };

  Corner corner_of(int64_t tile) const;
  void spread_inputs(int64_t first, int64_t count, const WinogradMatrices& inputs) const;
  bool gather_outputs(int64_t first, int64_t count, const WinogradMatrices& sums, const float* bias, int64_t column,
                      const Target& target) const;

  const Context& context_;
  View x_;
  sdk::WindowAxis down_;
  sdk::WindowAxis across_;
  WeightShape shape_;
  int64_t tiles_;
  int64_t block_;  // how many tiles are transformed together
  int64_t slice_depth_;
  float* zeros_;
  int64_t* blocks_held_;       // by worker: whose inputs it has
  WinogradMatrices inputs_{};  // these three are the first worker's
  WinogradMatrices sums_{};
  float* filters_;  // a panel of half floats is widened behind them
  int64_t filters_size_;
  int64_t worker_stride_;
};

}  // namespace tenon::cpu
