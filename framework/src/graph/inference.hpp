// Works out what is known of a node's outputs from what is known of its inputs.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

// False if an input has no type, as when it comes from a node with a problem.
bool is_typed(const Node& node, std::span<const Value> values);

// At load: checks the node, and infers its outputs' types and shapes. If this version can't run the node, that goes
// into `node.problem`, so that all such nodes can be reported together. Errors name the node.
void infer_static(Node& node, std::span<Value> values);

// The same, but every error is thrown, and none names the node.
void infer_unlabelled(Node& node, std::span<Value> values);

// At load, after infer_static: marks the node if it is shape arithmetic, and evaluates as much of it as is known.
// Returns true if its output has become a constant, and the node is no longer needed.
bool fold_shape_arithmetic(Node& node, std::span<Value> values);

// At bind: every output's shape, and the contents of shape arithmetic. Allocates nothing for usual ranks.
void infer_bound(const Node& node, std::span<Value> values);

}  // namespace tenon::core
