// Cuts a routed graph into the pieces that are bound and run one after another.
#pragma once

#include <optional>

#include "graph/graph.hpp"

namespace tenon::core {

// Nodes [begin, end). Those that aren't shape arithmetic are all on one device.
struct Partition {
  size_t begin = 0;
  size_t end = 0;
  std::optional<size_t> device;  // empty if there are no such nodes
  std::vector<ValueId> outputs;  // what those nodes write for later partitions, or for the app

  bool operator==(const Partition&) const = default;
};

// `devices` numbers each node's device; it is ignored for shape arithmetic. Besides at a change of device, a partition
// ends where a shape depends on data that it computes, and around an op whose own shape depends on data. A control node
// is alone too, and has no device.
std::vector<Partition> partition(const Graph& graph, std::span<const size_t> devices);

}  // namespace tenon::core
