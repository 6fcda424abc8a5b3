#include "routing/summary.hpp"

#include "routing/cost.hpp"
#include "routing/partition.hpp"

namespace tenon::core {

void RoutingSummary::append(const RoutingSummary& body) {
  const size_t first = placements.size();
  placements.insert(placements.end(), body.placements.begin(), body.placements.end());
  trials.insert(trials.end(), body.trials.begin(), body.trials.end());
  for (const Part& part : body.partitions) {
    for (size_t& node : partitions.emplace_back(part).nodes) node += first;
  }
  for (const auto& [ends, bytes] : body.edges) edges[{ends.first + first, ends.second + first}] = bytes;
}

RoutingSummary summarize(const RoutedGraph& routed) {
  const Graph& graph = routed.graph;
  RoutingSummary summary{.placements = routed.placements, .has_free_sizes = !has_fixed_inputs(graph)};
  if (!routed.is_complete()) return summary;
  const Costs costs(graph, {});
  const std::vector<size_t> producer = producers(graph);
  for (const Partition& each : partition(graph, routed.device_numbers())) {
    RoutingSummary::Part part;
    std::set<size_t> nodes;
    std::set<ValueId> read;
    for (size_t i = each.begin; i < each.end; ++i) {
      const Node& node = graph.nodes[i];
      if (!node.on_host && !node.is_control()) {
        part.device = routed.device_of(i);
        part.flops += costs.flops(node);
        nodes.insert(routed.origins[i]);
      }
      for (const ValueId id : std::set(node.inputs.begin(), node.inputs.end())) {
        if (id == kNoValue || graph.values[id].constant) continue;
        const size_t from = producer[id];
        if (from != kNoNode && routed.origins[from] != routed.origins[i])
          summary.edges[{routed.origins[from], routed.origins[i]}] += node.on_host ? 0 : costs.bytes(id);
        const bool comes_in = !node.on_host && !graph.values[id].on_host && (from == kNoNode || from < each.begin);
        if (comes_in && read.insert(id).second) part.bytes_in += costs.bytes(id);
      }
    }
    for (const ValueId id : each.outputs) part.bytes_out += costs.bytes(id);
    part.nodes.assign(nodes.begin(), nodes.end());
    if (part.device) summary.partitions.push_back(std::move(part));
  }
  return summary;
}

}  // namespace tenon::core
