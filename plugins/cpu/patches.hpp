// The windows of a convolution's input, as the rows of a product. With no spatial axes they are the rows of a matrix.
#pragma once

#include "product.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::cpu {

// A copy with the padding in it costs far less than testing each tap, and joins a window's row into one segment.
bool needs_padding(const sdk::Window& window);
Dims reach_of(DimsView input, const sdk::Window& window);  // the shape of that copy

// Sets the copy's padding to one element. Gives the part of `x` that belongs in it, and its place there.
std::pair<View, View> fill_padding(const Context& context, View x, const sdk::Window& window, const void* element,
                                   View copy);

// Over the outputs of a window that needs no more padding. Its operands are their number, and their offset in `x`.
Loop window_loop(const View& x, const sdk::Window& window);

class Patches {
 public:
  // `x` has a batch, channels, and the window's axes. Its channels come last, unless the weights are f32.
  Patches(View x, sdk::Window window, const WeightShape& shape, Scratch& scratch);

  // Copies the input if it has to be padded, or rounded to bf16.
  LeftSide gather(const Context& context) const;

 private:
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
