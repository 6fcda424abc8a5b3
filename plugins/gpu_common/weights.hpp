// The right-hand side of a product, its bias, and the nodes after it that it absorbs.
#pragma once

#include "builder.hpp"

namespace tenon::gpu {

// Views a node's weights as [matrices, taps, channels, columns].
using ArrangeWeights = std::function<Tensor(Recorder& recorder, const Tensor& weights)>;

struct LinearNode {
  NodeView node;  // its inputs are the data, the weights and perhaps a bias
  ArrangeWeights arrange;
  sdk::Channels channels;
  bool grouped = false;     // each matrix has output channels of its own
  bool is_product = true;   // else a depthwise window, which takes no residual and no halves
  float weight_factor = 1;  // these two need constants
  float bias_factor = 1;
};

class Linear {
 public:
  // Constants are packed now, with the scale and shift that follow the node. Anything else is packed on each run.
  Linear(Builder& builder, const LinearNode& linear);

  ValueId result() const { return result_; }
  bool is_half() const { return is_half_; }

  // [matrices, taps * padded channels, columns] and [matrices or 1, 1, columns], in vectors. The bias may be absent.
  Tensor weights(Frame& frame) const;
  Tensor bias(Frame& frame, const Tensor& weights) const;

  // The residual if it has the product's shape. One that broadcasts is left for finish().
  Tensor residual(Frame& frame) const;
  Activation fused_activation(Frame& frame) const { return has_late_residual(frame) ? Activation() : activation_; }
  Tensor finish(Frame& frame, const Tensor& product) const;

 private:
  void pack(Builder& builder, const LinearNode& linear, const sdk::ChannelAffine& affine);
  bool has_late_residual(const Frame& frame) const;

  NodeView node_;
  ArrangeWeights arrange_;
  ValueId result_;
  ValueId residual_ = kNoValue;
  Activation activation_;
  Constant weights_;
  Constant bias_;
  int64_t columns_ = 0;
  bool is_half_ = false;
};

}  // namespace tenon::gpu
