// The nodes after a convolution or a matrix product that it does itself: a constant scale and shift for each channel,
// then a residual, then an activation, which may have a scale and a shift of its own.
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

// The nodes that were absorbed between `product` and `result`.
struct Tail {
  ValueId product = kNoValue;
  ValueId result = kNoValue;
  Slot residual;
  Activation activation;
};

// Absorbs what it can after `product`. Gives the part that belongs in the weights.
Tail absorb_tail(Builder& builder, ValueId product, Layout layout, const sdk::Channels& channels, bool takes_residual,
                 ChannelAffine& affine);

class Epilogue {
 public:
  // Writes the tail's result.
  Epilogue(Builder& builder, const Tail& tail, Layout layout)
      : product_(tail.product),
        residual_(tail.residual),
        output_(builder.write(tail.result, layout)),
        activation_(tail.activation) {}
  Epilogue(Builder& builder, ValueId product, Layout layout, const sdk::Channels& channels, bool takes_residual,
           ChannelAffine& affine)
      : Epilogue(builder, absorb_tail(builder, product, layout, channels, takes_residual, affine), layout) {}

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
