#include <optional>
#include <utility>

#include "graph/passes.hpp"
#include "graph/rewriter.hpp"

namespace tenon::core {
namespace {

struct Factor {
  ValueId value;
  bool divides;
};

// Softmax(cap(Q * K * factors) + mask) * V
struct Pattern {
  ValueId q = kNoValue;
  ValueId k = kNoValue;
  ValueId mask = kNoValue;
  std::vector<Factor> factors;
  float softcap = 0;
  bool zeroes_nan = false;
};

// It walks back from the last product. Nothing else may read the scores, or they would be computed twice.
class AttentionMatcher {
 public:
  explicit AttentionMatcher(const Graph& graph)
      : graph_(graph), producers_(producers(graph)), uses_(use_counts(graph)) {}

  std::optional<Pattern> match(const Node& last) const {
    if (last.op != "MatMul" || value(last.output()).dtype != TENON_F32 || !is_matrix(last.input(1)))
      return std::nullopt;
    ValueId weights = unrounded(last.input(0));
    const Node* guard = inner(weights, "Where");
    if (guard != nullptr) {
      const Node* test = inner(guard->input(0), "IsNaN");
      weights = guard->input(2);
      if (test == nullptr || test->input(0) != weights || number(guard->input(1)) != 0) return std::nullopt;
    }
    const Node* softmax = inner(weights, "Softmax", guard != nullptr ? 2 : 1);
    if (softmax == nullptr || !is_matrix(weights)) return std::nullopt;
    const size_t rank = value(weights).dims.size();
    if (sdk::normalize_axis(softmax->integer("axis"), rank) != rank - 1) return std::nullopt;

    std::optional<Pattern> pattern = scores(softmax->input(0));
    const Node* add = inner(softmax->input(0), "Add");
    for (size_t side = 0; add != nullptr && side < 2 && !pattern; ++side) {
      pattern = scores(add->input(side));
      if (pattern) pattern->mask = add->input(1 - side);
    }
    if (pattern) pattern->zeroes_nan = guard != nullptr;
    return pattern;
  }

 private:
  const Value& value(ValueId id) const { return graph_.values[id]; }
  bool is_matrix(ValueId id) const { return value(id).ranked && value(id).dims.size() >= 2; }

  bool is_single(ValueId id) const {
    return value(id).has_shape() && value(id).dims.size() <= 1 && sdk::element_count(value(id).dims) == 1;
  }

  std::optional<float> number(ValueId id) const {
    const Tensor& constant = value(id).constant;
    return constant && is_single(id) ? std::optional(sdk::load_as<float>(constant.dtype, constant.data, 0))
                                     : std::nullopt;
  }

  // The writer of a value that only the pattern reads.
  const Node* inner(ValueId id, std::string_view op, size_t reads = 1) const {
    if (producers_[id] == kNoNode || uses_[id] != reads) return nullptr;
    const Node& node = graph_.nodes[producers_[id]];
    return node.op == op && node.problem.empty() && !node.on_host ? &node : nullptr;
  }

  // A model in half floats takes its Softmax in f32, and rounds the weights again.
  ValueId unrounded(ValueId id) const {
    const Node* widening = inner(id, "Cast");
    if (widening == nullptr || !sdk::is_half(value(widening->input(0)).dtype)) return id;
    const Node* rounding = inner(widening->input(0), "Cast");
    return rounding != nullptr && value(rounding->input(0)).dtype == TENON_F32 ? rounding->input(0) : id;
  }

  // What `id` is a multiple of.
  ValueId unscaled(ValueId id, std::vector<Factor>& factors) const {
    for (bool is_scaled = true; is_scaled;) {
      is_scaled = false;
      for (const auto& [op, side] : {std::pair("Mul", 0U), {"Mul", 1U}, {"Div", 1U}}) {
        const Node* node = inner(id, op);
        if (node == nullptr || !is_single(node->input(side))) continue;
        factors.push_back({node->input(side), node->op == "Div"});
        id = node->input(1 - side);
        is_scaled = true;
      }
    }
    return id;
  }

  std::optional<Pattern> scores(ValueId id) const {
    Pattern pattern;
    id = unscaled(id, pattern.factors);
    if (const Node* curve = inner(id, "Tanh")) {
      if (pattern.factors.size() != 1 || pattern.factors[0].divides) return std::nullopt;
      // The op divides by the cap itself, so the cap stays among the factors.
      pattern.softcap = number(pattern.factors[0].value).value_or(0);
      if (!(pattern.softcap > 0)) return std::nullopt;
      id = unscaled(curve->input(0), pattern.factors);
    }
    const Node* product = inner(id, "MatMul");
    if (product == nullptr) return std::nullopt;
    pattern.q = unscaled(product->input(0), pattern.factors);
    pattern.k = unscaled(product->input(1), pattern.factors);
    // With constant keys it is a dense layer, whose weights are worth packing once.
    return is_matrix(pattern.q) && is_matrix(pattern.k) && !value(pattern.k).constant ? std::optional(pattern)
                                                                                      : std::nullopt;
  }

  const Graph& graph_;
  std::vector<size_t> producers_;
  std::vector<size_t> uses_;
};

std::vector<Node> rewritten(Graph& graph, const Node& last, const Pattern& pattern) {
  const Node anonymous{.name = last.name, .inputs = last.inputs, .outputs = last.outputs};
  Rewriter r(graph, anonymous);
  const Term q(r, pattern.q);
  Term scale;
  for (const auto& [value, divides] : pattern.factors) {
    const Term factor(r, value);
    scale = divides ? (scale ? scale : q.scalar(1)) / factor : scale ? scale * factor : factor;
  }
  r.result(r.op("tenon.ScaledDotProductAttention", {q, {r, pattern.k}, r.input(1), {r, pattern.mask}, scale},
                {Attribute::of_real("softcap", pattern.softcap),
                 Attribute::of_text("zeros_for", pattern.zeroes_nan ? "nan" : "none")}));
  return r.take_nodes();
}

}  // namespace

void recognize_attention(Graph& graph) {
  const AttentionMatcher matcher(graph);
  std::vector<std::optional<Pattern>> patterns;
  patterns.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes) patterns.push_back(node.problem.empty() ? matcher.match(node) : std::nullopt);
  auto pattern = patterns.begin();
  for (Node& node : std::exchange(graph.nodes, {})) {
    if (*pattern) {
      std::ranges::move(rewritten(graph, node, **pattern), std::back_inserter(graph.nodes));
    } else {
      graph.nodes.push_back(std::move(node));
    }
    ++pattern;
  }
}

}  // namespace tenon::core
