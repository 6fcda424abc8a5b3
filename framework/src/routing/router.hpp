// Gives each node to the best device that accepts it.
#pragma once

#include <map>

#include "graph/graph.hpp"
#include "registry/host.hpp"

namespace tenon::core {

// Which devices a model may use, and in what order they are asked.
struct RoutingPolicy {
  std::vector<DevicePtr> devices;
  std::vector<Route> routes;  // each moves its device to the front, for its ops

  // `preferred` comes first; with `strict` it is alone. Throws if it, or every device, is missing.
  static RoutingPolicy of(const Host& host, const DeviceSelector& preferred, bool strict);
};

// Why a device that accepted a node has since failed to prepare, bind or run it.
using Refusals = std::map<std::pair<const Device*, size_t>, std::string>;

// Where a node of the model went.
struct Placement {
  enum class Kind { kDevice, kHost, kUnsupported, kUnchecked };

  std::string name;
  std::string op;
  Kind kind = Kind::kUnchecked;
  DevicePtr device;
  std::string reason;  // why the devices that were asked before declined it
};

struct RoutedGraph {
  Graph graph;                        // with lowerings in place of the composites that their device declined
  std::vector<size_t> origins;        // for each of those nodes, its placement
  std::vector<Placement> placements;  // one for each node of the model
};

RoutedGraph route(const Graph& graph, const RoutingPolicy& policy, const Refusals& refusals = {});

// Throws if any node is unsupported, and names every such op.
void require_all_placed(std::span<const Placement> placements);

}  // namespace tenon::core
