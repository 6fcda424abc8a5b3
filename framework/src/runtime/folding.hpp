// Computes the parts of a graph that depend on constants alone, once, with the same devices that run models.
#pragma once

#include "graph/graph.hpp"
#include "registry/host.hpp"

namespace tenon::core {

// Leaves a node alone if its result is much larger than its inputs, or if no device can run it.
void fold_constants(Graph& graph, Host& host);

}  // namespace tenon::core
