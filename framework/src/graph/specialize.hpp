// Narrows a graph to some shapes, or to its first nodes. simplify() then works out what follows.
#pragma once

#include <map>

#include "graph/graph.hpp"

namespace tenon::core {

// By an input's name. A size may be kUnknown.
using InputShapes = std::map<std::string, Dims>;

// Throws if an input declares another rank or size.
void fix_input_shapes(Graph& graph, const InputShapes& shapes);

// The outputs become the tensors that those nodes make for the other nodes, or for the old outputs.
void keep_first_nodes(Graph& graph, size_t count);

}  // namespace tenon::core
