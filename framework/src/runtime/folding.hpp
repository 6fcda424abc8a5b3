// Computes the parts of a graph that depend on constants alone, once, with the same devices that run models. A node is
// left alone if its result is much larger than its inputs, or if no device can run it.
#pragma once

#include "registry/host.hpp"
#include "routing/router.hpp"

namespace tenon::core {

// Returns whether it folded any node.
bool fold_constants(Graph& graph, Host& host);

// For what lowerings do to weights. Each node that remains stays on its device.
void fold_lowerings(RoutedGraph& routed, Host& host);

}  // namespace tenon::core
