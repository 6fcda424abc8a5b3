#include <utility>

#include "graph/passes.hpp"
#include "tenon/sdk/group_query_attention.hpp"

namespace tenon::core {
namespace {

// Fewer aren't worth a kernel of their own.
constexpr int64_t kLeastElements = 1024;

// Whether it is a constant, or will be once its elements have been moved.
bool is_fixed(const Graph& graph, const std::vector<size_t>& writers, ValueId id) {
  while (!graph.values[id].constant) {
    if (writers[id] == kNoNode) return false;
    const Node& node = graph.nodes[writers[id]];
    if (node.op != "Transpose" && node.op != "Reshape" && node.op != "Unsqueeze" && node.op != "Squeeze") return false;
    id = node.input(0);
  }
  return true;
}

// What `id` is cast from, if that has half floats.
ValueId narrow_source(const Graph& graph, const std::vector<size_t>& writers, ValueId id) {
  if (id == kNoValue || graph.values[id].dtype != TENON_F32 || writers[id] == kNoNode) return kNoValue;
  const Node& cast = graph.nodes[writers[id]];
  return cast.op == "Cast" && sdk::is_half(graph.values[cast.input(0)].dtype) ? cast.input(0) : kNoValue;
}

void rename(Node& node) {
  node.op = std::string("tenon.Narrow") + node.schema->op;
  node.spelled_as = std::exchange(node.schema, nullptr)->name;
}

bool narrow_layer(const Graph& graph, const std::vector<size_t>& writers, Node& node) {
  ValueId& weights = node.inputs[node.op == "Gather" ? 0 : 1];
  const ValueId narrow = narrow_source(graph, writers, weights);
  if (narrow == kNoValue) return false;
  const Value& value = graph.values[narrow];
  if (!value.has_shape() || sdk::element_count(value.dims) < kLeastElements ||
      (node.op == "MatMul" && value.dims.size() != 2) || !is_fixed(graph, writers, narrow))
    return false;
  weights = narrow;
  rename(node);
  return true;
}

// The node takes the place of the casts on either side of its cache. Those that follow it then run the other way.
bool narrow_cache(Graph& graph, const std::vector<size_t>& writers, Node& node) {
  using enum sdk::gqa::Input;
  if (node.integer("sliding_window_cache") != 0 || node.input(kQueryCounts) != kNoValue || node.output(3) != kNoValue)
    return false;
  std::array<ValueId, 2> pasts{};
  std::array<Node*, 2> casts{};
  for (size_t i = 0; i < casts.size(); ++i) {
    pasts[i] = narrow_source(graph, writers, node.input(kPastKey + i));
    if (pasts[i] == kNoValue) return false;
    const auto reads_it = [&](const Node& other) { return std::ranges::count(other.inputs, node.output(1 + i)) != 0; };
    const auto cast = std::ranges::find_if(graph.nodes, reads_it);
    if (cast == graph.nodes.end() || cast->op != "Cast" ||
        graph.values[cast->output()].dtype != graph.values[pasts[0]].dtype ||
        graph.values[pasts[i]].dtype != graph.values[pasts[0]].dtype)
      return false;
    casts[i] = &*cast;
  }
  for (size_t i = 0; i < casts.size(); ++i) {
    node.inputs[kPastKey + i] = pasts[i];
    node.outputs[1 + i] = casts[i]->output();
    *casts[i] = {"Cast", node.name, casts[i]->outputs, casts[i]->inputs, {Attribute::of_integer("to", TENON_F32)}};
  }
  rename(node);
  return true;
}

}  // namespace

void keep_weights_narrow(Graph& graph) {
  const std::vector<size_t> writers = producers(graph);
  bool has_changed = false;
  for (Node& node : graph.nodes) {
    const bool is_layer = node.op == "MatMul" || node.op == "Gemm" || node.op == "Conv" || node.op == "Gather";
    if (is_layer && node.problem.empty() && !node.on_host) has_changed |= narrow_layer(graph, writers, node);
  }
  if (has_changed) simplify(graph);
}

void keep_caches_narrow(Graph& graph) {
  const std::vector<size_t> writers = producers(graph);
  bool has_changed = false;
  for (Node& node : graph.nodes) {
    if (node.op == "com.microsoft.GroupQueryAttention" && node.problem.empty())
      has_changed |= narrow_cache(graph, writers, node);
  }
  if (has_changed) simplify(graph);
}

}  // namespace tenon::core
