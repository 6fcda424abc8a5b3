#include "formats/onnx_order.hpp"

#include <queue>
#include <set>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tenon::core {
namespace {

// For each name that the graph defines, its node, or kNoNode.
std::unordered_map<std::string_view, size_t> find_sources(const RawGraph& graph) {
  std::unordered_map<std::string_view, size_t> sources;
  const auto define = [&](std::string_view name, size_t node) {
    if (!name.empty() && !sources.emplace(name, node).second) invalid("the value ", quote(name), " is defined twice");
  };
  for (const NamedTensor& weight : graph.weights) sources.emplace(weight.name, kNoNode);
  for (const Port& input : graph.inputs) define(input.name, kNoNode);
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const std::string_view name : graph.nodes[i].outputs) define(name, i);
  }
  return sources;
}

Names names_read_by(const RawNode& node) {
  Names names = node.inputs;
  std::erase(names, "");
  for (const RawAttribute& attribute : node.attributes) {
    if (attribute.graph)
      names.insert(names.end(), attribute.graph->outer_names.begin(), attribute.graph->outer_names.end());
  }
  return names;
}

}  // namespace

void put_in_order(RawGraph& graph) {
  const auto sources = find_sources(graph);
  std::set<std::string_view> outer;
  const auto source_of = [&](std::string_view name) {
    const auto found = sources.find(name);
    if (found == sources.end()) outer.insert(name);
    return found != sources.end() ? found->second : kNoNode;
  };
  std::vector<size_t> waiting(graph.nodes.size());
  std::vector<std::vector<size_t>> readers(graph.nodes.size());
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const std::string_view name : names_read_by(graph.nodes[i])) {
      const size_t source = source_of(name);
      if (source == kNoNode) continue;
      readers[source].push_back(i);
      ++waiting[i];
    }
    if (waiting[i] == 0) ready.push(i);
  }
  for (const Port& output : graph.outputs) source_of(output.name);
  graph.outer_names.assign(outer.begin(), outer.end());

  std::vector<RawNode> sorted;
  while (!ready.empty()) {
    const size_t next = ready.top();
    ready.pop();
    sorted.push_back(std::move(graph.nodes[next]));
    for (const size_t reader : readers[next]) {
      if (--waiting[reader] == 0) ready.push(reader);
    }
  }
  for (size_t i = 0; i < waiting.size(); ++i) {
    if (waiting[i] != 0)
      invalid("the graph has a cycle, at or before ", sdk::node_label(graph.nodes[i].name, graph.nodes[i].op));
  }
  graph.nodes = std::move(sorted);
}

}  // namespace tenon::core
