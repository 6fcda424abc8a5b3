#include "chain.hpp"

#include "coded_ops.hpp"
#include "elementwise.hpp"
#include "patterns.hpp"

namespace tenon::cpu {
namespace {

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

// What a value is, if that is one constant number, quantised or not, which can't raise the rank of `other`.
std::optional<float> number_beside(Builder& builder, ValueId value, ValueId other) {
  const GraphView graph = builder.graph();
  if (is_number_beside(graph, value, other)) return graph.constant_at<float>(value);
  const Coded* coded = builder.coded().find(value);
  if (coded == nullptr || !is_number_beside(graph, coded->origin, other)) return std::nullopt;
  return coded->levels[*static_cast<const uint8_t*>(graph.value(coded->origin).data)];
}

// If the node's inputs depend on one tensor of codes alone, its result is only another list of levels.
bool compose_levels(Builder& builder, NodeView node) {
  const GraphView graph = builder.graph();
  const Kernels& kernels = builder.context().kernels();
  const Coded* left = builder.coded().find(node.input(0));
  Coded result;
  if (const auto activation = activation_of(graph, node)) {
    if (left == nullptr) return false;
    result.origin = left->origin;
    kernels.activate(Activation::of(*activation), left->levels.data(), result.levels.data(), 256);
  } else if (const std::optional<Arithmetic> op = arithmetic_of(graph, node)) {
    std::array<std::optional<float>, 2> numbers{number_beside(builder, node.input(0), node.input(1))};
    if (!numbers[0]) numbers[1] = number_beside(builder, node.input(1), node.input(0));
    std::array<Strided, 2> operands;
    for (size_t i = 0; i < 2; ++i) {
      const Coded* own = builder.coded().find(node.input(i));
      if (const std::optional<float>& number = numbers[i]) {
        operands[i] = {&*number, 0};
      } else if (own != nullptr && (result.origin == kNoValue || result.origin == own->origin)) {
        operands[i] = {own->levels.data(), 1};
        result.origin = own->origin;
      } else {
        return false;
      }
    }
    kernels.arithmetic(*op, operands[0], operands[1], result.levels.data(), {1, 256});
  } else {
    return false;
  }
  builder.coded().define(node.output(), result);
  return true;
}

bool has_full_rank(GraphView graph, std::span<const ValueId> inputs, ValueId value, ValueId output) {
  return value != kNoValue &&
         (inputs.size() == 1 || (graph.rank(value) > 0 && graph.rank(value) == graph.rank(output)));
}

Layout result_layout(const Builder& builder, std::span<const ValueId> inputs, ValueId output) {
  const auto has_channels_last = [&](ValueId value) {
    return has_full_rank(builder.graph(), inputs, value, output) && builder.layout_of(value) == Layout::kChannelsLast;
  };
  return std::ranges::any_of(inputs, has_channels_last) ? Layout::kChannelsLast : Layout::kPlain;
}

// `result` is from that.
Layout input_layout(const Builder& builder, std::span<const ValueId> inputs, ValueId value, ValueId output,
                    Layout result) {
  const bool converts = has_full_rank(builder.graph(), inputs, value, output) && !builder.graph().is_constant(value);
  return converts ? result : builder.layout_of(value);
}

class Chain {
 public:
  Chain(Builder& builder, ValueId first) : builder_(builder), graph_(builder.graph()), value_(first) {
    operand_for(first);
  }

  bool extend(NodeView node) {
    if (const auto activation = activation_of(graph_, node); activation && node.input(0) == value_) {
      links_.push_back({Activation::of(*activation)});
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
    ElementwiseSlots slots;
    ChainCodes codes;
    const Layout layout = result_layout(builder_, inputs_, value_);
    for (const ValueId value : inputs_) {
      const Layout own = input_layout(builder_, inputs_, value, value_, layout);
      const std::optional<Quantization> how = builder_.coded().quantization_of(value);
      if (how) codes.operands[slots.inputs.size()] = *how;
      slots.inputs.push_back(how ? builder_.coded().read(value, own) : builder_.read(value, own));
    }
    const std::optional<Quantizer> quantizer = quantizer_of(builder_, value_);
    if (quantizer) codes.result = quantizer->how;
    slots.y = quantizer ? write_quantized(builder_, *quantizer, layout) : builder_.write(value_, layout);
    builder_.add_step([slots, codes, links = links_, lists = lists_, first = inputs_[0]](const Frame& frame) {
      std::array<View, kMostChainOperands> views;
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
      run_chain(frame, {views.data(), count}, links, frame.view(slots.y), codes);
    });
  }

 private:
  std::optional<size_t> operand_for(ValueId value) {
    const auto known = std::ranges::find(inputs_, value);
    if (known != inputs_.end()) return static_cast<size_t>(known - inputs_.begin());
    if (inputs_.size() == kMostChainOperands) return std::nullopt;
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
  if (compose_levels(builder, node)) return true;
  Chain chain(builder, node.input(0));
  if (!chain.extend(node)) return false;
  chain.finish();
  return true;
}

ElementwiseSlots elementwise_slots(Builder& builder, std::span<const ValueId> inputs, ValueId output) {
  ElementwiseSlots slots;
  const Layout layout = result_layout(builder, inputs, output);
  for (const ValueId value : inputs)
    slots.inputs.push_back(builder.read(value, input_layout(builder, inputs, value, output, layout)));
  slots.y = builder.write(output, layout);
  return slots;
}

}  // namespace tenon::cpu
