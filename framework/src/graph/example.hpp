#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

// A graph of one checked node, as the `example` of its definition has it. Its inputs but the first are constants.
Graph example_of(const OpSchema& op);

}  // namespace tenon::core
