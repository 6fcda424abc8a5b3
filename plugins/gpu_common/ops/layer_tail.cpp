#include "ops/layer_tail.hpp"

namespace tenon::gpu {

Activation absorb_activation(Builder& builder, ValueId& value) {
  const std::optional<NodeView> next = builder.fusion().sole_reader(value);
  const std::optional<Activation> activation = next ? fusible_activation(builder.graph(), *next) : std::nullopt;
  if (activation) value = builder.fusion().absorb(*next);
  return activation.value_or(Activation());
}

bool may_join_a_tail(GraphView graph, NodeView node) {
  return sdk::is_addition(node) || node.op() == "Mul" || node.op() == "PRelu" || fusible_activation(graph, node);
}

LayerTail::LayerTail(Builder& builder, ValueId value) : start_(value), result_(value) {
  absorb_other(builder, OTHER_RESIDUAL);
  activation_ = absorb_activation(builder, result_);
  for (const int role : {OTHER_ADDEND, OTHER_GATE, OTHER_SLOPES}) absorb_other(builder, role);
}

void LayerTail::absorb_other(Builder& builder, int role) {
  const GraphView graph = builder.graph();
  const std::optional<NodeView> next = builder.fusion().sole_reader(result_);
  if (other_ != kNoValue || !next) return;
  const bool has_role = role == OTHER_SLOPES ? next->op() == "PRelu" && next->input(0) == result_
                        : role == OTHER_GATE ? next->op() == "Mul"
                                             : sdk::is_addition(*next);
  if (!has_role) return;
  // One that spreads the layer's result, or takes a single number, does better in the chain that follows.
  const ValueId other = sdk::other_input(*next, result_);
  const auto is_spread = [](int64_t own, int64_t made) { return own == 1 && made != 1; };
  const DimsView own = graph.dims(result_);
  const DimsView made = graph.dims(next->output());
  if (!builder.is_ready(other) || graph.is_constant_scalar(other) ||
      !std::ranges::equal(own, made, std::not_fn(is_spread)))
    return;
  other_ = builder.read(other);
  other_role_ = role;
  result_ = builder.fusion().absorb(*next);
}

Tensor LayerTail::record(Frame& frame, const Arrange& arrange, const RecordLayer& layer) const {
  Epilogue epilogue{.other = frame.get(other_), .other_role = other_role_, .activation = activation_};
  if (!epilogue.other) return layer(epilogue, true);
  const DimsView dims = frame.dims(start_);
  if (std::ranges::equal(dims, frame.dims(result_))) {
    const std::optional<Tensor> other = arrange(epilogue.other.broadcast_to(dims));
    if (other && other->has_fours_along(other->rank() - 1)) {
      epilogue.other = *other;
      return layer(epilogue, true);
    }
  }
  Chain chain(frame, frame.dims(result_));
  chain.then(OP_COPY, TENON_F32, layer({}, false));
  return epilogue.apply(chain).finish(frame.type_for(result_, true));
}

}  // namespace tenon::gpu
