// The windows of a convolution's input, as the rows of a product. With no spatial axes they are the rows of a matrix.
#pragma once

#include "product.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::cpu {

class Patches {
 public:
  // `x` has a batch, channels, and the window's axes. Its channels come last, unless the weights are f32.
  Patches(View x, sdk::Window window, const WeightShape& shape, Scratch& scratch);

  // Copies the input if it has to be padded, or turned into words. For bytes, `zero` is what the padding holds.
  LeftSide gather(const Context& context, int32_t zero = 0) const;

 private:
  void copy_with_padding(const Context& context, int32_t zero) const;
  void convert(const Context& context, const View& from, const View& to) const;
  std::span<const Segment> list_segments() const;

  View x_;
  sdk::Window window_;
  WeightShape shape_;
  View words_;  // what the rows point into
  bool copies_;
  Segment* segments_;
};

// The rows of all of a tensor's matrices.
View as_rows(const Frame& frame, Slot x);

}  // namespace tenon::cpu
