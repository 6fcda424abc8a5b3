// A strided view of device memory. Transposing, slicing, broadcasting and most reshaping only make another view.
#pragma once

#include <optional>

#include "tenon/sdk/graph.hpp"

namespace tenon::gpu {

using sdk::ceil_div;
using sdk::Dims;
using sdk::DimsView;
using sdk::element_count;
using sdk::GraphView;
using sdk::kNoValue;
using sdk::NodeView;
using sdk::ValueId;

// Elements lie as they do on the host, but that an f32 may be kept as an f16.
struct ElementType {
  ElementType(tenon_dtype given = TENON_DTYPE_NONE) : dtype(given) {}
  static ElementType real(bool is_half) {
    ElementType type(TENON_F32);
    type.is_half = is_half;
    return type;
  }

  uint64_t bytes(DimsView dims) const { return sdk::byte_count(is_half ? TENON_F16 : dtype, dims); }
  bool operator==(const ElementType&) const = default;

  tenon_dtype dtype;
  bool is_half = false;
};

inline Dims joined(std::initializer_list<DimsView> parts) {
  Dims all;
  for (const DimsView part : parts) all.append(part);
  return all;
}

inline constexpr size_t kNoStorage = SIZE_MAX;

// The offset and the strides count elements.
struct Tensor {
  size_t storage = kNoStorage;
  ElementType type;
  int64_t offset = 0;
  Dims dims;
  Dims strides;

  explicit operator bool() const { return dtype() != TENON_DTYPE_NONE; }
  tenon_dtype dtype() const { return type.dtype; }
  size_t rank() const { return dims.size(); }
  int64_t count() const { return element_count(dims); }

  // Whether the two walk their elements by the same steps.
  bool has_strides(DimsView others) const;

  // Whether each vector of four along that axis is contiguous and aligned.
  bool has_fours_along(size_t axis) const;

  // The axes from the one with the longest steps to the one with the shortest.
  Dims memory_order() const;

  Tensor broadcast_to(DimsView target) const;
  Tensor permuted(DimsView order) const;
  Tensor narrowed(size_t axis, int64_t start, int64_t count, int64_t step = 1) const;
  Tensor moved(size_t axis, size_t to) const;

  // Nothing if the elements would have to move.
  std::optional<Tensor> viewed_as(DimsView target) const;
};

}  // namespace tenon::gpu
