// The nodes after a convolution or a matrix product that it does itself: a constant scale and shift for each channel,
// then a residual, then an activation.
#pragma once

#include "builder.hpp"

namespace tenon::cpu {

// y = x * scale + shift, with an entry for each channel. Empty for y = x.
struct ChannelAffine {
  std::vector<double> scale;
  std::vector<double> shift;

  // Of a BatchNormalization, if it is for inference and its parameters are constant.
  static std::optional<ChannelAffine> of_batch_norm(GraphView graph, NodeView node);
};

// Where a product's results go.
struct Target {
  float* data = nullptr;
  const float* residual = nullptr;
  Activation activation;
};

struct Channels {
  int64_t count;      // kUnknown if nothing can be folded
  int64_t axis;       // negative counts from the end
  bool has_residual;  // whether the kernel can add one
};

class Epilogue {
 public:
  // Absorbs what it can after `product`, and writes the last value. Gives the part that belongs in the weights.
  Epilogue(Builder& builder, ValueId product, Layout layout, const Channels& channels, ChannelAffine& affine);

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
