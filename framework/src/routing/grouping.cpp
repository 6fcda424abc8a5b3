#include "routing/grouping.hpp"

#include <numeric>
#include <set>

namespace tenon::core {
namespace {

size_t count_runs(const Graph& graph, std::span<const size_t> devices, std::span<const size_t> order) {
  size_t runs = 0;
  size_t current = SIZE_MAX;
  for (const size_t i : order) {
    if (graph.nodes[i].on_host || devices[i] == current) continue;
    current = devices[i];
    ++runs;
  }
  return runs;
}

// Stays on a device for as long as it has a node that is ready. With two devices, the better start gives the fewest
// runs.
std::vector<size_t> greedy_order(const Graph& graph, std::span<const size_t> devices, size_t current) {
  const std::vector<size_t> producer = producers(graph);
  std::vector<std::vector<size_t>> readers(graph.nodes.size());
  std::vector<size_t> missing(graph.nodes.size());
  const size_t host = std::ranges::max(devices) + 1;
  std::vector<std::set<size_t>> ready(host + 1);
  const auto release = [&](size_t i) { ready[graph.nodes[i].on_host ? host : devices[i]].insert(i); };
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const ValueId id : graph.nodes[i].inputs) {
      if (id == kNoValue || producer[id] == kNoNode) continue;
      readers[producer[id]].push_back(i);
      ++missing[i];
    }
    if (missing[i] == 0) release(i);
  }
  std::vector<size_t> order;
  while (order.size() < graph.nodes.size()) {
    if (ready[host].empty() && ready[current].empty()) {
      const auto first = [](const std::set<size_t>& nodes) { return nodes.empty() ? SIZE_MAX : *nodes.begin(); };
      current = static_cast<size_t>(std::ranges::min_element(ready, {}, first) - ready.begin());
    }
    std::set<size_t>& from = ready[ready[host].empty() ? current : host];
    order.push_back(from.extract(from.begin()).value());
    for (const size_t reader : readers[order.back()]) {
      if (--missing[reader] == 0) release(reader);
    }
  }
  return order;
}

}  // namespace

std::vector<size_t> grouped_order(const Graph& graph, std::span<const size_t> devices) {
  std::vector<size_t> best(graph.nodes.size());
  std::iota(best.begin(), best.end(), 0);
  if (count_runs(graph, devices, best) <= 2) return best;
  for (size_t start = 0, last = std::ranges::max(devices); start <= last; ++start) {
    std::vector<size_t> order = greedy_order(graph, devices, start);
    if (count_runs(graph, devices, order) < count_runs(graph, devices, best)) best = std::move(order);
  }
  return best;
}

}  // namespace tenon::core
