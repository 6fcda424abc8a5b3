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

// On a device an element takes one word, or two if it has 64 bits.
inline int words_of(tenon_dtype dtype) { return sdk::dtype_size(dtype) == 8 ? 2 : 1; }
inline uint64_t device_bytes(tenon_dtype dtype, DimsView dims) {
  return static_cast<uint64_t>(element_count(dims) * words_of(dtype)) * 4;
}

// Between the host's form of `count` elements, at any alignment, and the device's.
void to_device_form(tenon_dtype dtype, int64_t count, const void* from, std::byte* to);
void to_host_form(tenon_dtype dtype, int64_t count, const std::byte* from, void* to);

inline constexpr size_t kNoStorage = SIZE_MAX;

// The offset and the strides count elements.
struct Tensor {
  size_t storage = kNoStorage;
  tenon_dtype dtype = TENON_DTYPE_NONE;
  int64_t offset = 0;
  Dims dims;
  Dims strides;

  explicit operator bool() const { return dtype != TENON_DTYPE_NONE; }
  size_t rank() const { return dims.size(); }
  int64_t count() const { return element_count(dims); }

  // Whether the two walk their elements by the same steps.
  bool has_strides(DimsView others) const;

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
