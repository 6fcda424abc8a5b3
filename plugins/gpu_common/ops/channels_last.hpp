// Images lie with their channels last. What is to be joined along those can be written straight to its place.
#pragma once

#include "plan/builder.hpp"

namespace tenon::gpu {

inline Tensor channels_last(const Tensor& tensor) { return tensor.moved(1, tensor.rank() - 1); }

// [batch, channels, spatial...].
Tensor allocate_image(Frame& frame, ElementType type, DimsView dims);

// The first node that joins `value` to others along its channels.
std::optional<NodeView> concatenation_of(const Builder& builder, ValueId value);

// The value's part of that node's result. Absent if it wouldn't lie in whole vectors.
Tensor place_within(Frame& frame, NodeView concat, ValueId value);

}  // namespace tenon::gpu
