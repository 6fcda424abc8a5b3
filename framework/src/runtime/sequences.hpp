// The host's work on lists of tensors, which is no more than copying.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

using Tensors = std::vector<Tensor>;

Tensor make_sequence(tenon_dtype dtype, Tensors items);
const Tensors& items_of(const Tensor& sequence);

// A copy, if the tensor is borrowed.
Tensor owned(const Tensor& tensor);

// The only element.
int64_t scalar_of(const Tensor& tensor);

// `count` positions along an axis. With `drops_axis` there is one, and the axis goes.
Tensor part_of(const Tensor& whole, int64_t axis, int64_t start, int64_t count, bool drops_axis);

// There is at least one. With `adds_axis` they are stacked.
Tensor joined(std::span<const Tensor> parts, int64_t axis, bool adds_axis);

// The result of one of the ops on sequences and optionals that has no body.
Tensor run_container_op(const Node& node, std::span<const Tensor> inputs);

}  // namespace tenon::core
