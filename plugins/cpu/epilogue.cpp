#include "epilogue.hpp"

#include "elementwise.hpp"
#include "patterns.hpp"

namespace tenon::cpu {
namespace {

// Moves `value` past that op, if its other input is one constant number.
void absorb_number(sdk::Fusion& fusion, ValueId& value, std::string_view op, float& number) {
  const GraphView graph = fusion.graph();
  const std::optional<NodeView> next = fusion.sole_reader(value);
  if (!next || next->full_op() != op) return;
  const ValueId other = sdk::other_input(*next, value);
  if (!is_number_beside(graph, other, value)) return;
  number = graph.constant_at<float>(other);
  value = fusion.absorb(*next);
}

}  // namespace

Tail absorb_tail(Builder& builder, ValueId product, Layout layout, const sdk::Channels& channels, bool takes_residual,
                 ChannelAffine& affine) {
  const GraphView graph = builder.graph();
  sdk::Fusion& fusion = builder.fusion();
  Tail tail{product, product};
  ValueId& value = tail.result;
  affine = sdk::absorb_channel_affine(fusion, value, channels);
  if (const auto next = fusion.sole_reader(value); next && takes_residual && sdk::is_addition(*next)) {
    const ValueId other = sdk::other_input(*next, value);
    if (builder.is_ready(other) && graph.rank(value) > 0 && graph.rank(other) == graph.rank(value)) {
      tail.residual = builder.read(other, layout);
      value = fusion.absorb(*next);
    }
  }
  const std::optional<NodeView> next = fusion.sole_reader(value);
  if (const auto activation = next ? activation_of(graph, *next) : std::nullopt) {
    tail.activation = Activation::of(*activation);
    value = fusion.absorb(*next);
  }
  if (!tail.activation.is_clamp_at_most()) {
    absorb_number(fusion, value, "Mul", tail.activation.scale);
    absorb_number(fusion, value, "Add", tail.activation.shift);
  }
  return tail;
}

bool Epilogue::broadcasts(const Frame& frame) const {
  return residual_ && !std::ranges::equal(frame.dims(residual_), frame.dims(product_));
}

Target Epilogue::target(const Frame& frame, Scratch& scratch) const {
  if (broadcasts(frame)) return {scratch.take<float>(frame.dims(product_))};
  return {frame.data<float>(output_), frame.data<float>(residual_), activation_};
}

void Epilogue::finish(const Frame& frame, const Target& target) const {
  if (!broadcasts(frame)) return;
  const View product = View::of(target.data, TENON_F32, frame.dims(product_), output_.layout);
  run_chain(frame, std::array{product, frame.view(residual_)},
            std::array{Link{.op = Arithmetic::kAdd, .operand = 1}, Link{activation_}}, frame.view(output_));
}

}  // namespace tenon::cpu
