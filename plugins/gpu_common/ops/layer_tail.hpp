// The nodes after a layer that its epilogue does.
#pragma once

#include "kernels/layer.hpp"
#include "ops/op_table.hpp"

namespace tenon::gpu {

// If one follows `value`, it is absorbed, and `value` moves past it.
Activation absorb_activation(Builder& builder, ValueId& value);

// Whether a tail might begin with that node.
bool may_join_a_tail(GraphView graph, NodeView node);

class LayerTail {
 public:
  // Absorbs what it can after `value`.
  LayerTail(Builder& builder, ValueId value);

  ValueId result() const { return result_; }

  // Views a tensor of the layer's shape as [..., rows, columns], if that needs no copy.
  using Arrange = std::function<std::optional<Tensor>(const Tensor&)>;

  // `is_last` says that nothing is left to do after the epilogue.
  using RecordLayer = std::function<Tensor(const Epilogue& epilogue, bool is_last)>;

  // Where the other tensor doesn't lie as an epilogue needs it, the tail becomes a chain.
  Tensor record(Frame& frame, const Arrange& arrange, const RecordLayer& layer) const;

 private:
  void absorb_other(Builder& builder, int role);

  ValueId start_;
  ValueId result_;
  ValueId other_ = kNoValue;
  int other_role_ = OTHER_RESIDUAL;
  Activation activation_;
};

}  // namespace tenon::gpu
