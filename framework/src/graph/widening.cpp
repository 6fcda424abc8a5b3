#include <map>
#include <utility>

#include "graph/inference.hpp"
#include "graph/passes.hpp"

namespace tenon::core {
namespace {

// A scatter that reduces does arithmetic after all.
bool only_moves(const Node& node, size_t input) {
  const int moved = node.schema->moved_variable;
  return moved >= 0 && node.schema->input(input).variable == moved &&
         (!node.has("reduction") || node.text("reduction") == "none");
}

class Widener {
 public:
  explicit Widener(Graph& graph) : graph_(graph) {}

  void add(Node node) {
    if (!should_widen(node)) return graph_.nodes.push_back(std::move(node));
    for (ValueId& input : node.inputs) {
      if (is_half(input)) input = twin_of(input, node);
    }
    const std::vector<ValueId> outputs = node.outputs;
    for (ValueId& output : node.outputs) {
      if (is_half(output)) output = add_twin(output);
    }
    infer_static(node, graph_.values);
    graph_.nodes.push_back(node);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (node.output(i) == outputs[i]) continue;
      // An attribute may have asked for the narrow type.
      if (!is_half(node.output(i))) computed_[outputs[i]] = node.output(i);
      add_cast(node.output(i), outputs[i], node);
    }
  }

 private:
  bool is_half(ValueId id) const { return id != kNoValue && sdk::is_half(graph_.values[id].dtype); }

  // An op that only moves elements takes them as they come, so a table of embeddings stays narrow.
  bool should_widen(const Node& node) const {
    if (node.schema->host || node.custom || node.op == "BitCast") return false;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      if (is_half(node.inputs[i]) && (!only_moves(node, i) || computed_.contains(node.inputs[i]))) return true;
    }
    return false;
  }

  ValueId add_twin(ValueId narrow) {
    graph_.values.push_back(graph_.values[narrow].outline());
    graph_.values.back().declared_dtype = std::exchange(graph_.values.back().dtype, TENON_F32);
    return static_cast<ValueId>(graph_.values.size() - 1);
  }

  ValueId twin_of(ValueId narrow, const Node& reader) {
    if (computed_.contains(narrow)) return computed_[narrow];
    if (!cast_.contains(narrow)) add_cast(narrow, cast_[narrow] = add_twin(narrow), reader);
    return cast_[narrow];
  }

  void add_cast(ValueId from, ValueId to, const Node& beside) {
    graph_.nodes.push_back({"Cast", beside.name, {from}, {to}, {Attribute::of_integer("to", graph_.values[to].dtype)}});
  }

  Graph& graph_;
  std::map<ValueId, ValueId> computed_;  // the f32 value that a narrow one is cast from
  std::map<ValueId, ValueId> cast_;      // the f32 value that is cast from a narrow one
};

}  // namespace

void widen_halves(Graph& graph) {
  if (std::ranges::none_of(graph.values, sdk::is_half, &Value::dtype)) return;
  Widener widener(graph);
  for (Node& node : std::exchange(graph.nodes, {})) widener.add(std::move(node));
  simplify(graph);
}

}  // namespace tenon::core
