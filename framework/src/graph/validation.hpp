// Checks a node against its op's definition.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

// Checks the numbers of inputs and outputs and the attributes, and fills in the defaults. Sets `node.schema`.
// Throws TENON_UNSUPPORTED for an op that has no definition, and TENON_INVALID for a node that breaks it.
void check_signature(Node& node);

// Checks the inputs' element types, and sets those of the outputs.
void infer_types(const Node& node, std::span<Value> values);

// The oldest version of its op that has all that a checked node uses. A plugin that knows no later one can take it.
int32_t least_version(const Node& node);

}  // namespace tenon::core
