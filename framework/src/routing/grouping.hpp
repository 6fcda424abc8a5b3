// Orders a graph's nodes so that those of one device stand together, and there are few transfers.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

// `devices` numbers each node's device from 0; it is ignored for shape arithmetic. Each node stays after those that it
// reads from. The order is left alone unless another changes device less often.
std::vector<size_t> grouped_order(const Graph& graph, std::span<const size_t> devices);

}  // namespace tenon::core
