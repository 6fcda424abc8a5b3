#include "routing/offload.hpp"

#include "routing/cost.hpp"

namespace tenon::core {
namespace {

// Stands for a size that only a run can tell.
constexpr int64_t kNominalSize = 64;

// A CPU does at least this much in the time that a byte takes to reach a card.
constexpr double kLeastFlopsPerByte = 2;

// Nodes in a row on one isolated device.
struct Stretch {
  std::set<size_t> origins;
  double flops = 0;
  double bytes = 0;  // in and out
  bool is_forced = false;
};

std::vector<Stretch> stretches_of(const RoutedGraph& routed) {
  const Graph& graph = routed.graph;
  const Costs costs(graph, {}, kNominalSize);
  std::vector<Stretch> all(1);  // the first stands for this process
  std::vector<size_t> writers(graph.values.size());
  std::set<std::pair<ValueId, size_t>> transfers;
  const auto read = [&](ValueId id, size_t reader) {
    if (id == kNoValue || graph.values[id].constant || graph.values[id].widening) return;
    if (writers[id] == reader || !transfers.emplace(id, reader).second) return;
    all[reader].bytes += costs.bytes(id);
    all[writers[id]].bytes += costs.bytes(id);
  };
  DevicePtr current;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const DevicePtr& device = routed.device_of(i);
    if (graph.nodes[i].on_host || !device) continue;
    if (device != current && device->is_isolated) all.emplace_back();
    current = device;
    const size_t own = device->is_isolated ? all.size() - 1 : 0;
    all[own].origins.insert(routed.origins[i]);
    all[own].flops += costs.flops(graph.nodes[i]);
    all[own].is_forced |= routed.placements[routed.origins[i]].is_forced;
    for (const ValueId id : graph.nodes[i].inputs) read(id, own);
    for (const ValueId id : graph.nodes[i].outputs) {
      if (id != kNoValue) writers[id] = own;
    }
  }
  for (const Port& output : graph.outputs) read(output.value, 0);
  return all;
}

std::string too_small(double flops) {
  return concat(static_cast<int64_t>(flops), " flops are below min_offload_flops");
}

std::vector<InProcessNodes> unprofitable_stretches(const RoutedGraph& routed, double least_flops) {
  const std::vector<Stretch> all = stretches_of(routed);
  const bool is_whole = all.size() == 2 && all[0].origins.empty();
  const auto offloaded = std::span(all).subspan(1);
  std::vector<InProcessNodes> found;
  for (const Stretch& stretch : offloaded) {
    // With free sizes, each run decides about the bulk of the model.
    const bool is_bulk =
        !has_fixed_inputs(routed.graph) && &stretch == &*std::ranges::max_element(offloaded, {}, &Stretch::flops);
    std::string why;
    if (!is_whole && stretch.flops < kLeastFlopsPerByte * stretch.bytes)
      why = "too little work for the bytes that would travel";
    if (!is_bulk && stretch.flops < least_flops) why = too_small(stretch.flops);
    if (why.empty() || stretch.is_forced) continue;
    found.emplace_back();
    for (const size_t origin : stretch.origins) found.back()[origin] = why;
  }
  return found;
}

}  // namespace

RoutedGraph route_economically(const Graph& graph, const RoutingPolicy& policy, const Exclusions& exclusions,
                               std::optional<double> known_flops) {
  const auto isolated =
      std::ranges::count_if(policy.devices, [](const DevicePtr& device) { return device->is_isolated; });
  if (policy.min_offload_flops <= 0 || known_flops == kAlreadyThere || isolated == 0 ||
      isolated == std::ssize(policy.devices))
    return route(graph, policy, exclusions);

  // A small model then starts no worker at all.
  if (!known_flops && has_fixed_inputs(graph)) known_flops = Costs(graph, {}).total_flops();
  if (known_flops && *known_flops < policy.min_offload_flops) {
    InProcessNodes every;
    for (size_t i = 0; i < graph.nodes.size(); ++i) every[i] = too_small(*known_flops);
    return route(graph, policy, exclusions, every);
  }

  RoutedGraph first = route(graph, policy, exclusions);
  if (!first.is_complete()) return first;
  // A stretch only moves into the process whole, since a part of one would add transfers.
  for (std::vector<InProcessNodes> stretches = unprofitable_stretches(first, policy.min_offload_flops);
       !stretches.empty();) {
    InProcessNodes in_process;
    for (const InProcessNodes& stretch : stretches) in_process.insert(stretch.begin(), stretch.end());
    RoutedGraph next = route(graph, policy, exclusions, in_process);
    const auto is_away = [&](const auto& node) {
      const DevicePtr& device = next.placements[node.first].device;
      return !device || device->is_isolated;
    };
    if (std::erase_if(stretches,
                      [&](const InProcessNodes& stretch) { return std::ranges::any_of(stretch, is_away); }) == 0)
      return next;
  }
  return first;
}

}  // namespace tenon::core
