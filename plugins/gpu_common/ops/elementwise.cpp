// Elementwise ops. Those whose results only serve one another become one chain.
#include <utility>

#include "ops/op_table.hpp"
#include "tenon/sdk/activation.hpp"

namespace tenon::gpu {
namespace {

// A node in a chain.
struct Link {
  Chain& chain;
  GraphView graph;
  NodeView node;
  std::span<const Operand> inputs;

  tenon_dtype type() const { return graph.dtype(node.input(0)); }
  void then(int op, const Operand& a, const Operand& b = Operand::absent(),
            const Operand& c = Operand::absent()) const {
    chain.then(op, type(), a, b, c);
  }
};

using Emit = void (*)(const Link& link);

template <int Code>
void unary(const Link& link) {
  link.then(Code, link.inputs[0]);
}

template <int Code>
void binary(const Link& link) {
  link.then(Code, link.inputs[0], link.inputs[1]);
}

template <int Code>
void swapped(const Link& link) {
  link.then(Code, link.inputs[1], link.inputs[0]);
}

template <int Code>
void variadic(const Link& link) {
  link.then(OP_COPY, link.inputs[0]);
  for (const Operand& input : link.inputs.subspan(1)) link.then(Code, {}, input);
}

void activation(const Link& link) {
  link.chain.then(fusible_activation(link.graph, link.node).value(), link.inputs[0]);
}

void relu(const Link& link) {
  link.type() == TENON_F32 ? activation(link) : link.then(OP_MAX, link.inputs[0], Operand::whole(0));
}

void clip(const Link& link) {
  const auto bound = [&](size_t input, float real, int64_t whole) {
    if (link.node.input(input) != kNoValue) return link.inputs[input];
    if (link.type() == TENON_F32) return Operand(real);
    if (link.type() == TENON_U32) return Operand::whole(std::clamp<int64_t>(whole, 0, UINT32_MAX));
    return Operand::whole(link.type() == TENON_I64 ? whole : std::clamp<int64_t>(whole, INT32_MIN, INT32_MAX));
  };
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  link.then(OP_CLAMP, link.inputs[0], bound(1, -kInfinity, INT64_MIN), bound(2, kInfinity, INT64_MAX));
}

void cast(const Link& link) {
  const tenon_dtype to = link.graph.dtype(link.node.output());
  tenon_dtype type = link.type();
  Operand x = link.inputs[0];
  if (type == to) return link.then(OP_COPY, x);
  const auto then = [&](int op, tenon_dtype result, const Operand& b = Operand::absent(),
                        const Operand& c = Operand::absent()) {
    // The bits of a float are changed by integer ops.
    const bool on_bits = op == OP_SHIFT_LEFT || op >= OP_FROM_F16;
    link.chain.then(op, on_bits ? TENON_I32 : type, std::exchange(x, {}), b, c);
    type = result;
  };
  // Reading a tensor of f16 widens it, and so does writing one from f32 round it.
  if (type == TENON_F16 && x.tensor) {
    x.tensor.type = ElementType::real(true);
    type = TENON_F32;
  }
  if (type == TENON_F32 && (to == TENON_F32 || to == TENON_F16)) return link.then(OP_COPY, x);
  if (sdk::is_half(type)) then(type == TENON_F16 ? OP_FROM_F16 : OP_SHIFT_LEFT, TENON_F32, Operand::whole(16));
  if (to == TENON_BOOL) return then(OP_UNEQUAL, to, Operand::whole(0));
  if (sdk::is_float(to) && type != TENON_F32) then(OP_TO_F32, TENON_F32);
  if (sdk::is_half(to)) then(to == TENON_F16 ? OP_TO_F16 : OP_TO_BF16, to);
  if (sdk::is_float(to)) return;
  const bool is_bounded = type == TENON_F32 && sdk::dtype_bits(to) < 64;
  then(OP_TO_I64, TENON_I64);
  const int64_t span = is_bounded ? int64_t{1} << sdk::dtype_bits(to) : 0;
  const int64_t least = sdk::is_signed(to) ? -span / 2 : 0;
  if (is_bounded)
    then(sdk::is_small(to) ? OP_ZERO_OUTSIDE : OP_CLAMP, to, Operand::whole(least), Operand::whole(least + span - 1));
}

// In registers an element of under 32 bits has a whole word, and arithmetic may have spilled into the rest of that.
void wrap(Chain& chain, tenon_dtype dtype, bool is_bit_cast) {
  if (sdk::dtype_size(dtype) >= 4 || !(sdk::is_integer(dtype) || is_bit_cast)) return;
  const int64_t span = int64_t{1} << sdk::dtype_bits(dtype);
  chain.then(OP_WRAP, TENON_I32, {}, Operand::whole(span - 1), Operand::whole(sdk::is_signed(dtype) ? span / 2 : 0));
}

void shift(const Link& link) {
  link.node.text("direction") == "LEFT" ? binary<OP_SHIFT_LEFT>(link) : binary<OP_SHIFT_RIGHT>(link);
}

void power(const Link& link) {
  const ValueId exponent = link.node.input(1);
  // Squares are most of what models ask for, and need no long op.
  if (link.graph.is_constant_scalar(exponent) && link.graph.constant_at<float>(exponent) == 2)
    return link.then(OP_MUL, link.inputs[0], link.inputs[0]);
  link.then(OP_POW, link.inputs[0],
            link.graph.is_constant_scalar(exponent) ? link.graph.constant_at<float>(exponent) : link.inputs[1]);
}

void mod(const Link& link) { link.node.integer("fmod") != 0 ? binary<OP_REMAINDER>(link) : binary<OP_MODULO>(link); }
void logical_not(const Link& link) { link.then(OP_EQUAL, link.inputs[0], Operand::whole(0)); }
void where(const Link& link) { link.then(OP_WHERE, link.inputs[0], link.inputs[1], link.inputs[2]); }

// Only a NaN is not at or below infinity.
void is_nan(const Link& link) {
  link.then(OP_LESS_EQUAL, link.inputs[0], std::numeric_limits<float>::infinity());
  link.chain.then(OP_EQUAL, TENON_BOOL, {}, Operand::whole(0));
}

std::string check_cast(GraphView graph, NodeView node) {
  const tenon_dtype from = graph.dtype(node.input(0));
  const tenon_dtype to = graph.dtype(node.output());
  const auto is_known = [](tenon_dtype dtype) { return type_code(dtype) || sdk::is_half(dtype); };
  const bool has_u64 = from == TENON_U64 || to == TENON_U64;
  if (from == to || (is_known(from) && is_known(to) && !(has_u64 && (sdk::is_float(from) || sdk::is_float(to)))))
    return "";
  return sdk::concat(sdk::dtype_name(from), " to ", sdk::dtype_name(to), " is not supported");
}

std::string check_division(GraphView graph, NodeView node) {
  return node.op() == "Mod" && graph.dtype(node.input(0)) == TENON_F32 ? "only integers are supported"
                                                                       : computable(graph, node);
}

std::string check_power(GraphView graph, NodeView node) {
  const bool is_real = graph.dtype(node.input(1)) == TENON_F32 || graph.is_constant_scalar(node.input(1));
  return is_real ? only_f32(graph, node) : "the exponent is neither f32 nor one constant";
}

struct Entry {
  const char* name;
  int32_t version;
  decltype(Op::why_not) why_not;
  Emit emit;
};

constexpr auto kEntries = std::to_array<Entry>({
    {"Abs", 13, computable, unary<OP_ABS>},
    {"Add", 14, signless, binary<OP_ADD>},
    {"And", 7, any_type, binary<OP_MIN>},
    {"Atan", 22, only_f32, unary<OP_ATAN>},
    {"BitCast", 26, any_type, unary<OP_COPY>},
    {"BitShift", 11, signless, shift},
    {"BitwiseAnd", 18, signless, binary<OP_AND>},
    {"BitwiseOr", 18, signless, binary<OP_OR>},
    {"BitwiseXor", 18, signless, binary<OP_XOR>},
    {"Cast", 25, check_cast, cast},
    {"Ceil", 13, only_f32, unary<OP_CEIL>},
    {"Clip", 13, computable, clip},
    {"Cos", 22, only_f32, unary<OP_COS>},
    {"Div", 14, check_division, binary<OP_DIV>},
    {"Elu", 22, only_f32, activation},
    {"Equal", 19, signless, binary<OP_EQUAL>},
    {"Erf", 13, only_f32, activation},
    {"Exp", 13, only_f32, unary<OP_EXP>},
    {"Floor", 13, only_f32, unary<OP_FLOOR>},
    {"Gelu", 20, only_f32, activation},
    {"Greater", 13, computable, swapped<OP_LESS>},
    {"GreaterOrEqual", 16, computable, swapped<OP_LESS_EQUAL>},
    {"HardSigmoid", 22, only_f32, activation},
    {"HardSwish", 22, only_f32, activation},
    {"IsNaN", 20, only_f32, is_nan},
    {"LeakyRelu", 16, only_f32, activation},
    {"Less", 13, computable, binary<OP_LESS>},
    {"LessOrEqual", 16, computable, binary<OP_LESS_EQUAL>},
    {"Log", 13, only_f32, unary<OP_LOG>},
    {"Max", 13, computable, variadic<OP_MAX>},
    {"Min", 13, computable, variadic<OP_MIN>},
    {"Mod", 13, check_division, mod},
    {"Mul", 14, signless, binary<OP_MUL>},
    {"Neg", 13, computable, unary<OP_NEG>},
    {"Not", 1, any_type, logical_not},
    {"Or", 7, any_type, binary<OP_MAX>},
    {"PRelu", 16, only_f32, binary<OP_PRELU>},
    {"Pow", 15, check_power, power},
    {"Reciprocal", 13, only_f32, unary<OP_RECIPROCAL>},
    {"Relu", 14, computable, relu},
    {"Round", 22, only_f32, unary<OP_ROUND>},
    {"Sigmoid", 13, only_f32, activation},
    {"Sign", 13, computable, unary<OP_SIGN>},
    {"Sin", 22, only_f32, unary<OP_SIN>},
    {"Sqrt", 13, only_f32, unary<OP_SQRT>},
    {"Sub", 14, signless, binary<OP_SUB>},
    {"Sum", 13, only_f32, variadic<OP_ADD>},
    {"Swish", 24, only_f32, activation},
    {"Tanh", 13, only_f32, activation},
    {"Where", 16, any_type, where},
    {"Xor", 7, any_type, binary<OP_UNEQUAL>},
    {"tenon.Expm1", 1, only_f32, unary<OP_EXPM1>},
    {"tenon.Log1p", 1, only_f32, unary<OP_LOG1P>},
});

const Entry* entry_of(NodeView node) {
  const auto* found = std::ranges::find(kEntries, node.full_op(), &Entry::name);
  return found != kEntries.end() ? found : nullptr;
}

bool rounds_to_f16(GraphView graph, NodeView node) {
  return node.op() == "Cast" && graph.dtype(node.input(0)) == TENON_F32 && graph.dtype(node.output()) == TENON_F16;
}

// The last node, and the deferred ones that only it and they read, each after those that it reads from.
std::vector<NodeView> take_members(Builder& builder, NodeView last) {
  std::vector<NodeView> nodes{last};
  std::map<ValueId, size_t> reads;
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const ValueId input : nodes[i].inputs()) {
      const std::optional<NodeView> writer = builder.deferred_writer(input);
      if (!writer || ++reads[input] < builder.fusion().read_count(input)) continue;
      builder.take_over(*writer);
      nodes.push_back(*writer);
    }
  }
  std::ranges::reverse(nodes);
  return nodes;
}

Tensor record_chain(Frame& frame, std::span<const NodeView> nodes) {
  const GraphView graph = frame.graph();
  const ValueId result = nodes.back().output();
  Chain chain(frame, frame.dims(result));
  std::map<ValueId, Operand> computed{{kNoValue, Operand::absent()}};
  for (const NodeView node : nodes) {
    sdk::SmallVector<Operand, 3> inputs;
    for (const ValueId input : node.inputs()) {
      const auto found = computed.find(input);
      inputs.push_back(found != computed.end() ? found->second : operand_of(frame, input));
      // Clip's bounds have one element, in any number of axes.
      if (Tensor& tensor = inputs.back().tensor; tensor && tensor.count() == 1) tensor = tensor.viewed_as({}).value();
    }
    entry_of(node)->emit({chain, graph, node, inputs});
    wrap(chain, graph.dtype(node.output()), node.op() == "BitCast");
    computed[node.output()] = chain.last();
  }
  const bool rounds = rounds_to_f16(graph, nodes.back());
  const Tensor& unchanged = chain.last().tensor;
  const bool is_view = unchanged && unchanged.count() == element_count(frame.dims(result)) &&
                       (rounds ? unchanged.type.is_half : unchanged.dtype() == graph.dtype(result));
  Tensor y = is_view  ? unchanged.viewed_as(frame.dims(result)).value()
             : rounds ? chain.finish(ElementType::real(true), FORMAT_UNCHECKED)
                      : chain.finish(frame.type_for(result, chain.reads_halves()));
  if (rounds) y.type = TENON_F16;
  return y;
}

void build_chain(Builder& builder, NodeView last) {
  const std::vector<NodeView> nodes = take_members(builder, last);
  for (const NodeView node : nodes) {
    for (const ValueId input : node.inputs()) builder.read(input);
  }
  builder.compute(last.output(), [=](Frame& frame) { return record_chain(frame, nodes); });
}

// A node that can fail ends a chain, so that an error names it. So does one that changes how its result is stored.
void build_or_defer(Builder& builder, NodeView node) {
  const bool may_fail = entry_of(node)->why_not == check_division && builder.graph().dtype(node.output()) != TENON_F32;
  if (may_fail || rounds_to_f16(builder.graph(), node) || node.op() == "BitCast") return build_chain(builder, node);
  builder.defer(node, build_chain);
}

}  // namespace

std::optional<Activation> fusible_activation(GraphView graph, NodeView node) {
  using Kind = sdk::Activation::Kind;
  if (node.op() == "PRelu" && graph.is_constant_scalar(node.input(1)) && graph.dtype(node.output()) == TENON_F32 &&
      graph.rank(node.input(1)) <= graph.rank(node.input(0)))
    return Activation{OP_LEAKY_RELU, graph.constant_at<float>(node.input(1))};
  const std::optional<sdk::Activation> found = sdk::activation_of(graph, node);
  if (!found) return std::nullopt;
  // The first codes are in the order of the SDK's kinds.
  static_assert(static_cast<int>(Kind::kErf) == OP_ERF);
  if (found->kind <= Kind::kErf) return Activation{static_cast<int>(found->kind), found->alpha, found->beta};
  if (found->kind == Kind::kSwish || found->kind == Kind::kElu)
    return Activation{found->kind == Kind::kSwish ? OP_SWISH : OP_ELU, found->alpha};
  return std::nullopt;
}

void add_elementwise_ops(OpTable& table) {
  for (const Entry& entry : kEntries) table[entry.name] = {entry.version, entry.why_not, build_or_defer};
}

}  // namespace tenon::gpu
