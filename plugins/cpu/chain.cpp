#include "chain.hpp"

#include "elementwise.hpp"
#include "patterns.hpp"

namespace tenon::cpu {
namespace {

constexpr size_t kMostOperands = 6;

std::optional<Arithmetic> arithmetic_of(GraphView graph, NodeView node) {
  using enum Arithmetic;
  if (node.inputs().size() != 2 || graph.dtype(node.output()) != TENON_F32) return std::nullopt;
  for (const auto& [name, op] : {std::pair("Add", kAdd),
                                 {"Sum", kAdd},
                                 {"Sub", kSubtract},
                                 {"Mul", kMultiply},
                                 {"Div", kDivide},
                                 {"Max", kMaximum},
                                 {"Min", kMinimum},
                                 {"PRelu", kSlope}}) {
    if (node.op() == name) return op;
  }
  return std::nullopt;
}

// If it does, all the links before it would be worked out again for each repeat.
bool may_broadcast(GraphView graph, ValueId from, ValueId to) {
  const auto stays = [](int64_t before, int64_t after) { return before != 1 || after == 1; };
  return graph.rank(from) < 0 || !std::ranges::equal(graph.dims(from), graph.dims(to), stays);
}

class Chain {
 public:
  Chain(Builder& builder, ValueId first) : builder_(builder), graph_(builder.graph()), value_(first) {
    operand_for(first);
  }

  bool extend(NodeView node) {
    if (const std::optional<Activation> activation = activation_of(graph_, node);
        activation && node.input(0) == value_) {
      links_.push_back({*activation});
    } else if (const std::optional<Arithmetic> op = arithmetic_of(graph_, node)) {
      const ValueId other = sdk::other_input(node, value_);
      if (!links_.empty() && (!builder_.is_ready(other) || may_broadcast(graph_, value_, node.output()))) return false;
      const std::optional<size_t> operand = operand_for(other);
      if (!operand) return false;
      links_.push_back({.op = op, .operand = *operand, .is_reversed = node.input(0) != value_});
    } else if (!links_.empty() || !begin_with_batch_norm(node)) {
      return false;
    }
    value_ = node.output();
    return true;
  }

  void finish() {
    for (;;) {
      const std::optional<NodeView> next = builder_.fusion().sole_reader(value_);
      if (!next || !extend(*next)) break;
      builder_.fusion().absorb(*next);
    }
    builder_.add_step([slots = elementwise_slots(builder_, inputs_, value_), links = links_, lists = lists_,
                       first = inputs_[0]](const Frame& frame) {
      std::array<View, kMostOperands> views;
      size_t count = 0;
      for (const Slot slot : slots.inputs) {
        if (slot) {
          views[count++] = frame.view(slot);
          continue;
        }
        const std::vector<float>& list = lists[count - 1];
        Dims dims(std::max<size_t>(frame.dims(first).size() - 1, 1), 1);
        dims[0] = std::ssize(list);
        views[count++] = View::of(const_cast<float*>(list.data()), TENON_F32, dims);
      }
      run_chain(frame, {views.data(), count}, links, frame.view(slots.y));
    });
  }

 private:
  std::optional<size_t> operand_for(ValueId value) {
    const auto known = std::ranges::find(inputs_, value);
    if (known != inputs_.end()) return static_cast<size_t>(known - inputs_.begin());
    if (inputs_.size() == kMostOperands) return std::nullopt;
    if (!is_single(graph_, value, INT64_MAX)) {
      if (tensors_ == kMostChainTensors) return std::nullopt;
      ++tensors_;
    }
    inputs_.push_back(value);
    return inputs_.size() - 1;
  }

  // Its scales and shifts are the second and third operands.
  bool begin_with_batch_norm(NodeView node) {
    const auto affine =
        node.op() == "BatchNormalization" ? sdk::ChannelAffine::of_batch_norm(graph_, node) : std::nullopt;
    if (!affine) return false;
    for (const auto* list : {&affine->scale, &affine->shift}) lists_.emplace_back(list->begin(), list->end());
    inputs_.resize(3, kNoValue);
    tensors_ += 2;
    links_ = {{.op = Arithmetic::kMultiply, .operand = 1}, {.op = Arithmetic::kAdd, .operand = 2}};
    return true;
  }

  Builder& builder_;
  GraphView graph_;
  ValueId value_;
  std::vector<ValueId> inputs_;
  size_t tensors_ = 0;
  std::vector<std::vector<float>> lists_;
  std::vector<Link> links_;
};

}  // namespace

bool build_chain(Builder& builder, NodeView node) {
  Chain chain(builder, node.input(0));
  if (!chain.extend(node)) return false;
  chain.finish();
  return true;
}

ElementwiseSlots elementwise_slots(Builder& builder, std::span<const ValueId> inputs, ValueId output) {
  const GraphView graph = builder.graph();
  const auto has_full_rank = [&](ValueId value) {
    return value != kNoValue &&
           (inputs.size() == 1 || (graph.rank(value) > 0 && graph.rank(value) == graph.rank(output)));
  };
  Layout layout = Layout::kPlain;
  for (const ValueId value : inputs) {
    if (has_full_rank(value) && builder.layout_of(value) == Layout::kChannelsLast) layout = Layout::kChannelsLast;
  }
  ElementwiseSlots slots;
  for (const ValueId value : inputs) {
    const bool converts = has_full_rank(value) && !graph.is_constant(value);
    slots.inputs.push_back(converts ? builder.read(value, layout) : builder.read_as_is(value));
  }
  slots.y = builder.write(output, layout);
  return slots;
}

}  // namespace tenon::cpu
