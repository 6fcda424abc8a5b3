// The scalar evaluator: it computes the small tensors that shapes are made of, so that they never reach a device.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

// Whether the node is shape arithmetic: small, and fed only by shapes, constants and more shape arithmetic.
bool is_shape_arithmetic(const Node& node, std::span<const Value> values);

// Fills the output's `held`, as far as the inputs are known. Its shape has been inferred.
void evaluate(const Node& node, std::span<Value> values);

// The part of `dims` that a Shape node gives.
DimsView dims_read_by_shape(const Node& node, DimsView dims);

}  // namespace tenon::core
