// Checks a node against its op's definition.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

// Checks the numbers of inputs and outputs and the attributes, and fills in the defaults. Sets `node.schema`.
// Throws TENON_UNSUPPORTED for an op that has no definition, and TENON_INVALID for a node that breaks it.
void check_signature(Node& node);

// Checks the inputs' element types, and sets those of the outputs.
void infer_types(const Node& node, std::span<Value> values);

}  // namespace tenon::core
