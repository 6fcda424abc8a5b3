#include "provider/partition.hpp"

namespace tenon::ort {
namespace {

// For each value, how many nodes read it. An output of the graph has one more.
using ReadCounts = std::map<std::string_view, size_t>;

ReadCounts count_reads(const Nodes& nodes, const Values& outputs) {
  ReadCounts counts;
  for (const OrtValueInfo* output : outputs) ++counts[name_of(output)];
  for (const OrtNode* node : nodes) {
    for (const OrtValueInfo* read : reads_of(node)) ++counts[name_of(read)];
  }
  return counts;
}

// The nodes, with what they read from the rest of the graph, and make for it.
Subgraph cut_out(const OrtGraph* graph, const Nodes& nodes, const ReadCounts& all_reads) {
  Subgraph subgraph{graph, nodes};
  ReadCounts own_reads = count_reads(nodes, {});
  std::set<std::string_view> known;
  for (const OrtNode* node : nodes) {
    for (const OrtValueInfo* read : reads_of(node)) {
      if (known.insert(name_of(read)).second && !get<bool>(api->ValueInfo_IsConstantInitializer, read))
        subgraph.inputs.push_back(read);
    }
    for (const OrtValueInfo* output : outputs_of(node)) {
      known.insert(name_of(output));
      const auto reads = all_reads.find(name_of(output));
      if (reads != all_reads.end() && reads->second > own_reads[reads->first]) subgraph.outputs.push_back(output);
    }
  }
  return subgraph;
}

// Tenon and ONNX Runtime take turns, and each node runs in the first of its side's turns that follows its inputs.
std::map<size_t, Nodes> by_turns(const Nodes& nodes, const std::function<bool(const OrtNode*)>& is_taken) {
  std::map<std::string_view, size_t> turn_of_value;
  std::map<size_t, Nodes> groups;
  for (const OrtNode* node : nodes) {
    size_t turn = 0;
    for (const OrtValueInfo* read : reads_of(node)) turn = std::max(turn, turn_of_value[name_of(read)]);
    const bool is_ours = is_taken(node);
    if ((turn % 2 == 0) != is_ours) ++turn;
    if (is_ours) groups[turn].push_back(node);
    for (const OrtValueInfo* output : outputs_of(node)) turn_of_value[name_of(output)] = turn;
  }
  return groups;
}

}  // namespace

std::vector<Nodes> supported_groups(const OrtGraph* graph, const std::function<bool(const Subgraph&)>& is_supported) {
  const Nodes nodes = nodes_of(graph);
  if (nodes.empty()) return {};
  const ReadCounts reads = count_reads(nodes, outputs_of(graph));
  const auto takes = [&](const Nodes& some) { return is_supported(cut_out(graph, some, reads)); };
  if (takes(nodes)) {
    // Bodies are offered first. One that is left as it is can be taken with its node.
    const bool is_body = get<const OrtNode*>(api->Graph_GetParentNode, graph) != nullptr;
    return is_body ? std::vector<Nodes>() : std::vector<Nodes>(1, nodes);
  }
  std::vector<Nodes> groups;
  for (const auto& [turn, group] : by_turns(nodes, [&](const OrtNode* node) { return takes({node}); })) {
    // Alone, a node knows each input's rank from ONNX Runtime, which Tenon may be unable to infer.
    if (takes(group)) {
      groups.push_back(group);
    } else {
      for (const OrtNode* node : group) groups.push_back({node});
    }
  }
  return groups;
}

}  // namespace tenon::ort
