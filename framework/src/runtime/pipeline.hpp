// The passes that a graph goes through before it is routed.
#pragma once

#include "graph/graph.hpp"
#include "registry/host.hpp"

namespace tenon::core {

// The host's devices fold its constants.
Graph optimized(Graph graph, Host& host);

}  // namespace tenon::core
