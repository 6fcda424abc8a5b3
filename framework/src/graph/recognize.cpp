#include <cmath>
#include <numbers>
#include <optional>

#include "graph/passes.hpp"

namespace tenon::core {
namespace {

// Each match starts at the last node of a pattern and walks back. Parts that others also read simply stay.
class Matcher {
 public:
  explicit Matcher(const Graph& graph) : graph_(graph), producers_(producers(graph)) {}

  // 0.5 * x * (1 + erf(x / sqrt(2))), with the three factors in any order.
  std::optional<Node> gelu(const Node& last) const {
    if (last.op != "Mul") return std::nullopt;
    for (const size_t side : {0U, 1U}) {
      const Node* inner = made_by(last.inputs[side], "Mul");
      if (inner == nullptr) continue;
      std::array<ValueId, 3> factors{inner->inputs[0], inner->inputs[1], last.inputs[1 - side]};
      std::ranges::sort(factors);
      do {
        const auto [x, half, gate] = factors;
        if (is_scalar(half, 0.5, x) && is_erf_gate(gate, x)) return Node{.op = "Gelu", .inputs = {x}};
      } while (std::ranges::next_permutation(factors).found);
    }
    return std::nullopt;
  }

  // x * sigmoid(x), either way round.
  std::optional<Node> swish(const Node& last) const {
    if (last.op != "Mul") return std::nullopt;
    for (const size_t side : {0U, 1U}) {
      const ValueId x = last.inputs[side];
      if (operand(made_by(last.inputs[1 - side], "Sigmoid"), 0) == x) return Node{.op = "Swish", .inputs = {x}};
    }
    return std::nullopt;
  }

  // x * clip(x + 3, 0, 6) / 6 with the division first or last, or x * HardSigmoid(x).
  std::optional<Node> hard_swish(const Node& last) const {
    const ValueId undivided = six_times(&last);
    const Node* product = undivided != kNoValue ? made_by(undivided, "Mul") : &last;
    if (product == nullptr || product->op != "Mul" || value(last.output()).dtype != TENON_F32) return std::nullopt;
    for (const size_t side : {0U, 1U}) {
      const ValueId x = product->inputs[side];
      const ValueId gate = product->inputs[1 - side];
      if (undivided != kNoValue ? is_shifted_relu6(gate, x) : is_hard_gate(gate, x))
        return Node{.op = "HardSwish", .inputs = {x}};
    }
    return std::nullopt;
  }

  // The logarithm of a Sigmoid or a Softmax, which alone would round a tiny probability to zero.
  std::optional<Node> log_probability(const Node& last) const {
    if (last.op != "Log") return std::nullopt;
    if (const Node* inner = made_by(last.inputs[0], "Sigmoid"))
      return Node{.op = "tenon.LogSigmoid", .inputs = inner->inputs};
    const Node* inner = made_by(last.inputs[0], "Softmax");
    if (inner == nullptr) return std::nullopt;
    return Node{.op = "LogSoftmax", .inputs = inner->inputs, .attributes = inner->attributes};
  }

  // (x - mean) / sqrt(variance + epsilon) * scale + bias, over the last axes.
  std::optional<Node> layer_normalization(const Node& last) const {
    if (last.op != "Add") return std::nullopt;
    const auto [product, bias] = with_constant(&last);
    const auto [quotient, scale] = with_constant(made_by(product, "Mul"));
    const Node* divide = made_by(quotient, "Div");
    const Node* root = made_by(operand(divide, 1), "Sqrt");
    const auto [variance, epsilon] = with_constant(made_by(operand(root, 0), "Add"));
    const Node* second_mean = made_by(variance, "ReduceMean");
    const Node* centre = made_by(operand(divide, 0), "Sub");
    const Node* first_mean = made_by(operand(centre, 1), "ReduceMean");
    if (second_mean == nullptr || first_mean == nullptr) return std::nullopt;

    const ValueId x = first_mean->inputs[0];
    const Node* squared_centre = made_by(squared(second_mean->inputs[0]), "Sub");
    const size_t count = trailing_axes(*first_mean);
    if (count == 0 || count != trailing_axes(*second_mean) || centre->inputs[0] != x || squared_centre == nullptr ||
        squared_centre->inputs != centre->inputs || value(x).dtype != TENON_F32) {
      return std::nullopt;
    }
    const std::optional<double> added = scalar(epsilon, x);
    const DimsView normalized = DimsView(value(x).dims).last(count);
    if (!added || !spans(scale, normalized) || !spans(bias, normalized)) return std::nullopt;
    return Node{.op = "LayerNormalization",
                .inputs = {x, scale, bias},
                .attributes = {Attribute::of_integer("axis", -static_cast<int64_t>(count)),
                               Attribute::of_real("epsilon", static_cast<float>(*added))}};
  }

  // x / sqrt(mean(x * x) + epsilon) * scale, over the last axes.
  std::optional<Node> rms_normalization(const Node& last) const {
    if (last.op != "Mul") return std::nullopt;
    const auto [normalized, scale] = with_constant(&last);
    const auto [x, root] = dividend_and_divisor(normalized);
    const auto [mean_square, epsilon] = with_constant(made_by(operand(made_by(root, "Sqrt"), 0), "Add"));
    const Node* mean = made_by(mean_square, "ReduceMean");
    if (mean == nullptr || squared(mean->inputs[0]) != x || value(x).dtype != TENON_F32) return std::nullopt;
    const size_t count = trailing_axes(*mean);
    const std::optional<double> added = scalar(epsilon, x);
    if (count == 0 || !added || !spans(scale, DimsView(value(x).dims).last(count))) return std::nullopt;
    return Node{.op = "RMSNormalization",
                .inputs = {x, scale},
                .attributes = {Attribute::of_integer("axis", -static_cast<int64_t>(count)),
                               Attribute::of_real("epsilon", static_cast<float>(*added))}};
  }

  // PyTorch spells it as a plain InstanceNormalization of [batch, group, rest], and then a scale and a bias for each
  // channel. The result has those two as they are, with an axis of 1 for each of space.
  std::optional<Node> group_normalization(const Node& last) const {
    if (last.op != "Add") return std::nullopt;
    const auto [product, bias] = with_constant(&last);
    const auto [normalized, scale] = with_constant(made_by(product, "Mul"));
    const Node* back = made_by(normalized, "Reshape");
    const Node* norm = made_by(operand(back, 0), "InstanceNormalization");
    const Node* split = made_by(operand(norm, 0), "Reshape");
    if (split == nullptr || !is_all(norm->inputs[1], 1) || !is_all(norm->inputs[2], 0)) return std::nullopt;
    const ValueId x = split->inputs[0];
    const DimsView dims = value(x).dims;
    const DimsView grouped = value(split->output()).dims;
    if (value(x).dtype != TENON_F32 || dims.size() < 3 || grouped.size() != 3 || dims[1] < 1 || grouped[1] < 1 ||
        dims[1] % grouped[1] != 0 || !keeps_first_axis(*split) || !restores_shape(*back, x)) {
      return std::nullopt;
    }
    Dims spread(dims.size() - 1, 1);
    spread[0] = dims[1];
    if (!spans(scale, spread) || !spans(bias, spread)) return std::nullopt;
    return Node{.op = "GroupNormalization",
                .inputs = {x, scale, bias},
                .attributes = {Attribute::of_integer("num_groups", grouped[1]),
                               Attribute::of_real("epsilon", norm->real("epsilon"))}};
  }

  // PyTorch spells atan2(y, x) as x < 0 ? (y > 0 ? a + pi : a - pi) : a, where a is atan(y / x). For y = 0 that gives
  // -pi, where PyTorch itself gives pi, and for a real signal y is 0 throughout the first and the last bin of its
  // spectra.
  std::optional<Node> phase(const Node& last) const {
    if (last.op != "Where") return std::nullopt;
    const ValueId angle = last.inputs[2];
    const Node* divide = made_by(operand(made_by(angle, "Atan"), 0), "Div");
    const Node* turned = made_by(last.inputs[1], "Where");
    if (divide == nullptr || turned == nullptr) return std::nullopt;
    const auto is = [&](ValueId id, std::string_view op, ValueId first, double second) {
      return operand(made_by(id, op), 0) == first && is_scalar(operand(made_by(id, op), 1), second, first);
    };
    const ValueId y = divide->inputs[0];
    if (!is(last.inputs[0], "Less", divide->inputs[1], 0) || !is(turned->inputs[0], "Greater", y, 0) ||
        !is(turned->inputs[1], "Add", angle, std::numbers::pi) ||
        !is(turned->inputs[2], "Sub", angle, std::numbers::pi) || !is_part_of_real_spectrum(y)) {
      return std::nullopt;
    }
    return Node{.op = "tenon.Atan2", .inputs = divide->inputs};
  }

 private:
  // Looks back through the nodes that only pick, arrange or scale elements.
  bool is_part_of_real_spectrum(ValueId id) const {
    constexpr auto kPassed = std::to_array<std::string_view>(
        {"Cast", "Div", "Gather", "Mul", "Reshape", "Slice", "Split", "Squeeze", "Transpose", "Unsqueeze"});
    while (producers_[id] != kNoNode) {
      const Node& node = graph_.nodes[producers_[id]];
      if (node.op != "STFT" && node.op != "DFT" && std::ranges::count(kPassed, node.op) == 0) return false;
      id = node.inputs[0];
      if (node.op != "STFT" && node.op != "DFT") continue;
      const Value& signal = value(id);
      return node.integer("onesided") != 0 || (signal.ranked && !signal.dims.empty() && signal.dims.back() != 2);
    }
    return false;
  }

  const Value& value(ValueId id) const { return graph_.values[id]; }

  static ValueId operand(const Node* node, size_t index) { return node != nullptr ? node->inputs[index] : kNoValue; }

  const Node* made_by(ValueId id, std::string_view op) const {
    if (id == kNoValue || producers_[id] == kNoNode) return nullptr;
    const Node& node = graph_.nodes[producers_[id]];
    return node.op == op ? &node : nullptr;
  }

  // The inputs of a commutative node, with the constant second.
  std::pair<ValueId, ValueId> with_constant(const Node* node) const {
    if (node != nullptr && value(node->inputs[1]).constant) return {node->inputs[0], node->inputs[1]};
    if (node != nullptr && value(node->inputs[0]).constant) return {node->inputs[1], node->inputs[0]};
    return {kNoValue, kNoValue};
  }

  // The number in a one-element constant, unless broadcasting it could raise the rank of `beside`.
  std::optional<double> scalar(ValueId id, ValueId beside) const {
    if (id == kNoValue) return std::nullopt;
    const Tensor& tensor = value(id).constant;
    if (!tensor || sdk::element_count(tensor.dims) != 1 || tensor.dims.size() > value(beside).dims.size()) {
      return std::nullopt;
    }
    return sdk::load_as<double>(tensor.dtype, tensor.data, 0);
  }

  bool is_scalar(ValueId id, double wanted, ValueId beside) const {
    const std::optional<double> number = scalar(id, beside);
    return number && std::abs(*number - wanted) <= wanted * 1e-7;
  }

  bool is_all(ValueId id, float wanted) const {
    const Tensor& tensor = value(id).constant;
    for (size_t i = 0; tensor && i < sdk::byte_count(TENON_U8, tensor.dims); ++i) {
      if (sdk::load_as<float>(tensor.dtype, tensor.data, i) != wanted) return false;
    }
    return static_cast<bool>(tensor);
  }

  bool keeps_first_axis(const Node& reshape) const {
    const int64_t size = value(reshape.inputs[0]).dims[0];
    const Tensor& shape = value(reshape.inputs[1]).constant;
    return (size != kUnknown && size == value(reshape.output()).dims[0]) ||
           (shape && sdk::load<int64_t>(shape.data, 0) == 0 && reshape.integer("allowzero") == 0);
  }

  bool restores_shape(const Node& reshape, ValueId x) const {
    const Node* shape = made_by(reshape.inputs[1], "Shape");
    return (value(x).has_shape() && spans(reshape.output(), value(x).dims)) ||
           (operand(shape, 0) == x && value(reshape.output()).dims.size() == value(x).dims.size());
  }

  // Of a quotient, or of a product with a reciprocal.
  std::pair<ValueId, ValueId> dividend_and_divisor(ValueId id) const {
    if (const Node* divide = made_by(id, "Div")) return {divide->inputs[0], divide->inputs[1]};
    const Node* product = made_by(id, "Mul");
    for (size_t side = 0; product != nullptr && side < 2; ++side) {
      const ValueId factor = product->inputs[side];
      const Node* inverse = made_by(factor, "Div");
      const ValueId divisor = inverse != nullptr && is_scalar(inverse->inputs[0], 1, inverse->inputs[1])
                                  ? inverse->inputs[1]
                                  : operand(made_by(factor, "Reciprocal"), 0);
      if (divisor != kNoValue) return {product->inputs[1 - side], divisor};
    }
    return {kNoValue, kNoValue};
  }

  bool is_erf_gate(ValueId gate, ValueId x) const {
    const auto [erf, one] = with_constant(made_by(gate, "Add"));
    const ValueId argument = operand(made_by(erf, "Erf"), 0);
    const Node* divide = made_by(argument, "Div");
    const auto [multiplied, factor] = with_constant(made_by(argument, "Mul"));
    return is_scalar(one, 1, x) &&
           ((operand(divide, 0) == x && is_scalar(operand(divide, 1), std::numbers::sqrt2, x)) ||
            (multiplied == x && is_scalar(factor, 1 / std::numbers::sqrt2, x)));
  }

  // What the node takes a sixth of.
  ValueId six_times(const Node* node) const {
    if (node == nullptr) return kNoValue;
    if (node->op == "Div") return is_scalar(node->inputs[1], 6, node->inputs[0]) ? node->inputs[0] : kNoValue;
    const auto [whole, factor] = with_constant(node->op == "Mul" ? node : nullptr);
    return is_scalar(factor, 1.0 / 6, whole) ? whole : kNoValue;
  }

  bool is_shifted_relu6(ValueId id, ValueId x) const {
    const Node* clip = made_by(id, "Clip");
    const auto [shifted, three] = with_constant(made_by(operand(clip, 0), "Add"));
    return shifted == x && is_scalar(three, 3, x) && is_scalar(clip->input(1), 0, x) && is_scalar(clip->input(2), 6, x);
  }

  bool is_hard_gate(ValueId gate, ValueId x) const {
    if (const Node* node = made_by(gate, "HardSigmoid"))
      return node->inputs[0] == x && node->real("alpha") == 1.0F / 6 && node->real("beta") == 0.5F;
    const Node* divide = made_by(gate, "Div");
    return is_shifted_relu6(six_times(divide != nullptr ? divide : made_by(gate, "Mul")), x);
  }

  // What `id` is the square of.
  ValueId squared(ValueId id) const {
    if (const Node* power = made_by(id, "Pow")) {
      return is_scalar(power->inputs[1], 2, power->inputs[0]) ? power->inputs[0] : kNoValue;
    }
    const Node* product = made_by(id, "Mul");
    return operand(product, 0) == operand(product, 1) ? operand(product, 0) : kNoValue;
  }

  // How many axes a reduction folds, if they are the last ones and remain with size 1; otherwise 0.
  size_t trailing_axes(const Node& reduce) const {
    const Value& data = value(reduce.inputs[0]);
    if (reduce.integer("keepdims") == 0 || !data.ranked || reduce.input(1) == kNoValue) return 0;
    const Tensor& axes = value(reduce.inputs[1]).constant;
    const size_t count = axes ? axes.bytes() / sizeof(int64_t) : 0;
    const size_t rank = data.dims.size();
    for (size_t i = 0; i < count; ++i) {
      if (sdk::normalize_axis(sdk::load<int64_t>(axes.data, i), rank) + count < rank) return 0;
    }
    return count;
  }

  bool spans(ValueId id, DimsView dims) const { return std::ranges::equal(value(id).dims, dims); }

  const Graph& graph_;
  std::vector<size_t> producers_;
};

}  // namespace

void recognize_composites(Graph& graph) {
  const Matcher matcher(graph);
  // From the end, since a LayerNormalization holds an RMSNormalization.
  for (size_t index = graph.nodes.size(); index-- > 0;) {
    Node& node = graph.nodes[index];
    std::optional<Node> composite = matcher.gelu(node);
    if (!composite) composite = matcher.swish(node);
    if (!composite) composite = matcher.hard_swish(node);
    if (!composite) composite = matcher.layer_normalization(node);
    if (!composite) composite = matcher.rms_normalization(node);
    if (!composite) composite = matcher.group_normalization(node);
    if (!composite) composite = matcher.log_probability(node);
    if (!composite) composite = matcher.phase(node);
    if (!composite) continue;
    for (size_t i = 1; composite->op == "GroupNormalization" && i < composite->inputs.size(); ++i) {
      Tensor list = graph.values[composite->inputs[i]].constant;
      list.dims.resize(1);
      composite->inputs[i] = graph.add_constant(list);
    }
    composite->name = node.name;
    composite->outputs = node.outputs;
    node = std::move(*composite);
  }
}

}  // namespace tenon::core
