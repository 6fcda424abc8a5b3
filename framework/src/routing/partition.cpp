#include "routing/partition.hpp"

namespace tenon::core {
namespace {

bool needs_data_from(const Node& node, size_t first_node, const Graph& graph, const std::vector<size_t>& producer) {
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    const ValueId id = node.inputs[i];
    if (id == kNoValue || !node.schema->input(i).at_bind || graph.values[id].on_host) continue;
    if (producer[id] != kNoNode && producer[id] >= first_node) return true;
  }
  return false;
}

void find_outputs(const Graph& graph, std::vector<Partition>& partitions) {
  std::vector<size_t> last_read(graph.values.size());
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    // Shape arithmetic reads no computed data.
    if (graph.nodes[i].on_host) continue;
    for (const ValueId id : graph.nodes[i].inputs) {
      if (id != kNoValue) last_read[id] = i;
    }
  }
  for (const Port& output : graph.outputs) last_read[output.value] = SIZE_MAX;
  for (Partition& part : partitions) {
    for (const Node& node : std::span(graph.nodes).subspan(part.begin, part.end - part.begin)) {
      for (const ValueId id : node.outputs) {
        if (id != kNoValue && !node.on_host && (last_read[id] >= part.end || node.schema->dynamic)) {
          part.outputs.push_back(id);
        }
      }
    }
  }
}

}  // namespace

std::vector<Partition> partition(const Graph& graph, std::span<const size_t> devices) {
  const std::vector<size_t> producer = producers(graph);
  std::vector<Partition> partitions;
  bool closed = true;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    closed |= node.is_control();
    if (!closed && !node.on_host && partitions.back().device) {
      const Partition& open = partitions.back();
      closed = open.device != devices[i] || node.schema->dynamic || needs_data_from(node, open.begin, graph, producer);
    }
    if (closed) partitions.push_back({.begin = i});
    partitions.back().end = i + 1;
    if (!node.on_host && !node.is_control()) partitions.back().device = devices[i];
    closed = node.schema->dynamic || node.is_control();
  }
  find_outputs(graph, partitions);
  return partitions;
}

}  // namespace tenon::core
