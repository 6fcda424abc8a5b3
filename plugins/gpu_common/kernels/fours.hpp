// For kernels that take four neighbouring reals at a time where they can.
#pragma once

#include "plan/launch.hpp"

namespace tenon::gpu {

// The axis along which a tensor lies in whole vectors, if there is one.
inline std::optional<size_t> axis_of_fours(const Tensor& tensor) {
  for (size_t axis = 0; axis < tensor.rank(); ++axis) {
    if (tensor.dtype() == TENON_F32 && tensor.dims[axis] % 4 == 0 && tensor.has_fours_along(axis)) return axis;
  }
  return std::nullopt;
}

// Whether a kernel can read it that way: it is absent, or lies in vectors along that axis, or doesn't vary along it.
inline bool suits_fours(const Tensor& tensor, size_t axis) {
  return !tensor || (tensor.dtype() == TENON_F32 && (tensor.strides[axis] == 0 || tensor.has_fours_along(axis)));
}

// Its format for LOAD_FOUR. With no axis, each element is read alone.
inline int format_in_fours(const Tensor& tensor, std::optional<size_t> axis) {
  return format_of(tensor) | (tensor && (!axis || tensor.strides[*axis] == 0) ? FORMAT_SPREAD : 0);
}

// The first element of each four.
inline Tensor in_fours(const Tensor& tensor, std::optional<size_t> axis) {
  return tensor && axis ? tensor.narrowed(*axis, 0, tensor.dims[*axis] / 4, 4) : tensor;
}

}  // namespace tenon::gpu
