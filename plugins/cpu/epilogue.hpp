// The nodes after a convolution or a matrix product that it does itself: a constant scale and shift for each channel,
// then a residual, then an activation.
#pragma once

#include "builder.hpp"

namespace tenon::cpu {

using sdk::ChannelAffine;

// Where a product's results go.
struct Target {
  float* data = nullptr;
  const float* residual = nullptr;
  Activation activation;
};

class Epilogue {
 public:
  // Absorbs what it can after `product`, and writes the last value. Gives the part that belongs in the weights.
  Epilogue(Builder& builder, ValueId product, Layout layout, const sdk::Channels& channels, bool takes_residual,
           ChannelAffine& affine);

  Target target(const Frame& frame, Scratch& scratch) const;

  // Call once the product has been written to `target`.
  void finish(const Frame& frame, const Target& target) const;

 private:
  // Only a run can tell whether the residual has the product's shape. If not, it is added in a second pass.
  bool broadcasts(const Frame& frame) const;

  ValueId product_;
  Slot residual_;
  Slot output_;
  Activation activation_;
};

}  // namespace tenon::cpu
