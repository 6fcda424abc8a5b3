// Puts some of a graph's nodes into the form that plugins read.
#pragma once

#include "graph/abi_graph.hpp"
#include "graph/graph.hpp"

namespace tenon::core {

struct ExportedNodes {
  std::unique_ptr<AbiGraph> graph;
  std::vector<ValueId> host_ids;  // the host's id for each of that graph's values
};

// `outputs` are the values that something outside these nodes reads. The result points into `values` and the nodes,
// which must outlive it unchanged.
ExportedNodes export_nodes(std::span<const Value> values, std::span<const Node* const> nodes,
                           std::span<const ValueId> outputs = {});

}  // namespace tenon::core
