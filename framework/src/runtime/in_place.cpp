#include "runtime/in_place.hpp"

#include "runtime/run_options.hpp"

namespace tenon::core {
namespace {

// A wrong position from another device would spoil rows that a second try needs. A body may be on any device.
bool is_on_one_device(const Plan& plan) {
  std::set<LinkPtr> links;
  for (const Stage& stage : plan.stages()) {
    if (stage.device) links.insert(stage.link);
  }
  return links.size() == 1 && std::ranges::none_of(plan.graph().nodes, &Node::is_control);
}

// For each value, how many nodes and outputs read its elements.
std::vector<size_t> element_readers(const Graph& graph) {
  std::vector<size_t> counts = use_counts(graph);
  for (const Node& node : graph.nodes) {
    if (node.op == "Shape" || node.op == "Size") --counts[node.input(0)];
  }
  return counts;
}

}  // namespace

std::vector<size_t> appendable_inputs(const Plan& plan) {
  const Graph& graph = plan.graph();
  std::vector<size_t> inputs(graph.outputs.size(), kNoInput);
  if (!is_on_one_device(plan)) return inputs;
  const std::vector<size_t> readers = element_readers(graph);
  for (const Stage& stage : plan.stages()) {
    if (!stage.device) continue;
    const std::vector<uint64_t> told = stage.link->shared_inputs(stage.program.get(), stage.partition.outputs.size());
    for (size_t i = 0; i < told.size(); ++i) {
      const uint64_t shared = told[i];
      if (shared >= stage.inputs.size() || readers[stage.inputs[shared]] != 1) continue;
      const auto input = std::ranges::find(graph.inputs, stage.inputs[shared], &Port::value);
      const auto output = std::ranges::find(graph.outputs, stage.partition.outputs[i], &Port::value);
      if (input != graph.inputs.end() && output != graph.outputs.end())
        inputs[static_cast<size_t>(output - graph.outputs.begin())] = static_cast<size_t>(input - graph.inputs.begin());
    }
  }
  return inputs;
}

}  // namespace tenon::core
