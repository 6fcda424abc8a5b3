// Gives each node to the best device that accepts it.
#pragma once

#include <map>

#include "config/config.hpp"
#include "graph/graph.hpp"
#include "registry/device.hpp"

namespace tenon::core {

// Which devices a model may use, and in what order they are asked.
struct RoutingPolicy {
  Connector* connector = nullptr;
  std::vector<DevicePtr> devices;
  DeviceSelector preferred;   // comes first
  std::vector<Route> routes;  // each puts its device ahead of that, for its ops
  double min_offload_flops = 0;
  Limits limits{};
  AccountPtr memory{};  // in which widened weights count

  // These come last unless they are named, each with the reason if there is one to give.
  std::map<DevicePtr, std::string> demoted{};
};

// Why a device, by its label, is barred from a node that it accepted, or with kEveryNode from all.
using Exclusions = std::map<std::pair<std::string, size_t>, std::string>;
inline constexpr size_t kEveryNode = SIZE_MAX;

// Why a node is offered to the devices in this process first.
using InProcessNodes = std::map<size_t, std::string>;

// Where a node of the model went.
struct Placement {
  enum class Kind { kDevice, kHost, kUnsupported, kUnchecked };

  std::string name;
  std::string op;
  Kind kind = Kind::kUnchecked;
  DevicePtr device;
  std::string reason;      // why the better devices didn't get it
  bool is_forced = false;  // the app or a route named its device
};

struct RoutedGraph {
  Graph graph;                        // with lowerings in place of the composites that their device declined
  std::vector<size_t> origins;        // for each of those nodes, its placement
  std::vector<Placement> placements;  // one for each node of the model
  std::map<DevicePtr, LinkPtr> links;
  Limits limits;
  AccountPtr memory;

  // Those of the lowerings. A plan needs them as constants.
  void widen_weights();

  const DevicePtr& device_of(size_t node) const { return placements[origins[node]].device; }
  std::vector<size_t> device_numbers() const;
  bool is_complete() const;
};

// The nodes are grouped by device.
RoutedGraph route(const Graph& graph, const RoutingPolicy& policy, const Exclusions& exclusions = {},
                  const InProcessNodes& in_process = {});

// Throws if any node is unsupported, and names every such op.
void require_all_placed(std::span<const Placement> placements);

}  // namespace tenon::core
