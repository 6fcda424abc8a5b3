// The right-hand side of a product and its bias, with the scales and shifts after it folded in.
#pragma once

#include "plan/builder.hpp"

namespace tenon::gpu {

// Views a node's weights as [matrices, taps, channels, columns].
using ArrangeWeights = std::function<Tensor(Recorder& recorder, const Tensor& weights)>;

struct LinearNode {
  NodeView node;  // its inputs are the data, the weights and perhaps a bias
  ArrangeWeights arrange;
  sdk::Channels channels;
  bool grouped = false;     // each matrix has output channels of its own
  bool is_product = true;   // else a depthwise window, whose few weights stay in f32
  float weight_factor = 1;  // these two need constants
  float bias_factor = 1;
};

class LayerWeights {
 public:
  // Constants are packed now, and anything else on each run. Several nodes must be single constant matrices of one
  // depth. Their columns then lie side by side.
  LayerWeights(Builder& builder, std::span<const LinearNode> nodes);

  // Of the nodes, after what was folded in.
  const std::vector<ValueId>& results() const { return results_; }
  ValueId result() const { return results_[0]; }

  // [matrices, taps * padded channels, columns] and [matrices or 1, 1, columns], in vectors. The bias may be absent.
  Tensor matrices(Frame& frame) const;
  Tensor bias(Frame& frame, const Tensor& matrices) const;

 private:
  NodeView node_;
  ArrangeWeights arrange_;
  std::vector<ValueId> results_;
  Constant weights_;
  Constant bias_;
  int64_t columns_ = 0;
};

// A layer's constant weights as LayerWeights packs them where nothing is folded in, so that the two share their memory.
// Empty if that would round them.
Constant pack_unchanged(Builder& builder, const LinearNode& linear);

}  // namespace tenon::gpu
