// A convolution that skips the taps in its padding. That pays where they are many, as with a wide dilation on a small
// map. The outputs fall into rectangles, within each of which the same taps meet the input.
#pragma once

#include <vector>

#include "byte_weights.hpp"
#include "product.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::cpu {

class ClippedWindows {
 public:
  // Its time over that of padding the input. It is infinite for a convolution that this can't do.
  static double relative_cost(const View& x, const sdk::Window& window, const WeightShape& shape);

  ClippedWindows(const Context& context, View x, const sdk::Window& window, const WeightShape& shape, Scratch& scratch);

  void multiply(const float* panels, const Target& target) const;

  // `codes` is the input, widened if the weights' multiplier wants that. The weights keep the sums of their taps.
  void multiply(const uint8_t* codes, int32_t zero, const ByteWeights& weights, const Rescaling& how) const;

 private:
  // Neighbouring outputs along an axis, and their taps that are inside.
  struct Span {
    int64_t first;
    int64_t count;
    int64_t first_tap;
    int64_t taps;
  };
  using Spans = sdk::SmallVector<Span>;

  // Its outputs are cut into blocks, which are numbered on from those of the rectangle before.
  struct Rectangle {
    Span down;
    Span across;
    int64_t first_block;
    int64_t blocks;
  };

  struct Block;

  static Spans spans_of(const sdk::WindowAxis& axis);
  void for_blocks(const std::function<void(const Block&)>& body) const;
  void locate(int64_t number, Block& block) const;

  const Context& context_;
  View x_;
  sdk::WindowAxis down_;
  sdk::WindowAxis across_;
  WeightShape shape_;
  std::vector<Rectangle> rectangles_;
  int64_t blocks_ = 0;
  float* results_;  // it has a part for each worker
};

}  // namespace tenon::cpu
