#include <numeric>

#include "graph/inference.hpp"
#include "graph/passes.hpp"

namespace tenon::core {
namespace {

bool changes_nothing(const Node& node, const Graph& graph) {
  if (node.op == "Identity") return true;
  if (node.op == "Pad") {
    const Tensor& pads = graph.values[node.inputs[1]].constant;
    return pads &&
           std::ranges::count(std::span(pads.data, pads.bytes()), std::byte{0}) == static_cast<int64_t>(pads.bytes());
  }
  const bool keeps_elements = node.op == "Reshape" || node.op == "Expand" || node.op == "Flatten";
  if (node.op != "Cast" && !keeps_elements) return false;
  const Value& input = graph.values[node.inputs[0]];
  const Value& output = graph.values[node.outputs[0]];
  if (node.op == "Cast") return input.dtype == output.dtype;
  return input.has_shape() && output.has_shape() && input.dims == output.dims;
}

void propagate(Graph& graph) {
  std::vector<ValueId> replacement(graph.values.size());
  std::iota(replacement.begin(), replacement.end(), 0);
  std::vector<Node> kept;
  for (Node& node : graph.nodes) {
    for (ValueId& input : node.inputs) {
      if (input != kNoValue) input = replacement[input];
    }
    infer_static(node, graph.values);
    if (changes_nothing(node, graph)) {
      replacement[node.outputs[0]] = node.inputs[0];
    } else if (!fold_shape_arithmetic(node, graph.values)) {
      kept.push_back(std::move(node));
    }
  }
  graph.nodes = std::move(kept);
  for (Port& output : graph.outputs) output.value = replacement[output.value];
}

void drop_unread(Graph& graph) {
  std::vector<bool> read(graph.values.size());
  for (const Port& output : graph.outputs) read[output.value] = true;
  const auto is_read = [&](ValueId id) { return id != kNoValue && read[id]; };
  std::vector<Node> kept;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (std::ranges::none_of(node->outputs, is_read)) continue;
    for (size_t i = 0; i < node->outputs.size(); ++i) {
      if (node->schema->output(i).optional && !node->schema->host && !is_read(node->outputs[i]))
        node->outputs[i] = kNoValue;
    }
    for (const ValueId input : node->inputs) {
      if (input != kNoValue) read[input] = true;
    }
    kept.push_back(std::move(*node));
  }
  std::ranges::reverse(kept);
  graph.nodes = std::move(kept);
  for (size_t i = 0; i < graph.values.size(); ++i) {
    if (!read[i]) graph.values[i].constant = {};
  }
}

}  // namespace

void simplify(Graph& graph) {
  propagate(graph);
  drop_unread(graph);
}

}  // namespace tenon::core
