// Sizes, axes, strides and broadcasting. A dimension may be kUnknown unless a function says otherwise.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "tenon/abi/base.h"
#include "tenon/sdk/dtype.hpp"
#include "tenon/sdk/error.hpp"
#include "tenon/sdk/small_vector.hpp"

namespace tenon::sdk {

using Dims = SmallVector<int64_t>;
using DimsView = std::span<const int64_t>;

inline constexpr int64_t kUnknown = TENON_UNKNOWN;

// Far more than any memory holds, and small enough that sums of sizes, and sizes in bytes, can't overflow.
inline constexpr int64_t kMaxElements = int64_t{1} << 48;

inline DimsView dims_of(const tenon_shape& shape) {
  return {shape.dims, static_cast<size_t>(std::max<int64_t>(shape.rank, 0))};
}

inline tenon_shape shape_of(DimsView dims) { return {static_cast<int64_t>(dims.size()), dims.data()}; }

inline bool all_known(DimsView dims) { return std::ranges::find(dims, kUnknown) == dims.end(); }

// "[2,?,4]"
inline std::string shape_text(DimsView dims) {
  std::string text = "[";
  for (const int64_t dim : dims) text += concat(text.size() > 1 ? "," : "", dim == kUnknown ? "?" : concat(dim));
  return text + "]";
}

// "f32[2,?,4]"
inline std::string type_text(tenon_dtype dtype, DimsView dims) { return dtype_name(dtype) + shape_text(dims); }

// The product of `dims`, or kUnknown. Throws for a negative or impossibly large shape, even one that is empty.
inline int64_t element_count(DimsView dims) {
  int64_t product = 1;
  bool empty = false;
  bool unknown = false;
  for (const int64_t dim : dims) {
    if (dim < kUnknown) invalid("the shape ", dims, " has a negative dimension");
    empty |= dim == 0;
    unknown |= dim == kUnknown;
    if (dim <= 0) continue;
    if (static_cast<double>(product) * static_cast<double>(dim) > static_cast<double>(kMaxElements)) {
      invalid("the shape ", shape_text(dims), " is too large");
    }
    product *= dim;
  }
  if (empty) return 0;
  return unknown ? kUnknown : product;
}

inline size_t byte_count(tenon_dtype dtype, DimsView dims) {
  const int64_t count = element_count(dims);
  if (count == kUnknown) invalid("the shape ", dims, " has a negative dimension");
  return static_cast<size_t>(count) * dtype_size(dtype);
}

template <class T>
constexpr T ceil_div(T count, T step) {
  return (count + step - 1) / step;
}

template <class T>
constexpr T round_up(T count, T step) {
  return ceil_div(count, step) * step;
}

// Turns an axis that may count from the end into an index.
inline size_t normalize_axis(int64_t axis, size_t rank) {
  const auto limit = static_cast<int64_t>(rank);
  if (axis < -limit || axis >= limit) invalid("axis ", axis, " is out of range for rank ", rank);
  return static_cast<size_t>(axis < 0 ? axis + limit : axis);
}

// The same for an element's index along an axis of `size`.
inline int64_t normalize_index(int64_t index, int64_t size) {
  if (index < -size || index >= size) invalid("index ", index, " is out of range for an axis of size ", size);
  return index < 0 ? index + size : index;
}

using AxisSet = SmallVector<uint8_t, 16>;  // a flag for each axis

inline AxisSet axis_set(DimsView axes, size_t rank) {
  AxisSet set(rank);
  for (const int64_t axis : axes) {
    if (set[normalize_axis(axis, rank)]++ != 0) invalid("the axes ", axes, " name one axis twice");
  }
  return set;
}

// The axes that a Reduce op folds: with none listed that is all of them, or none.
inline AxisSet reduced_axes(DimsView axes, size_t rank, bool noop_with_empty_axes) {
  return axes.empty() ? AxisSet(rank, noop_with_empty_axes ? 0 : 1) : axis_set(axes, rank);
}

// A Transpose's checked permutation. An empty `perm` reverses the axes.
inline Dims permutation(DimsView perm, size_t rank) {
  if (!perm.empty() && perm.size() != rank) invalid("perm ", perm, " does not suit rank ", rank);
  axis_set(perm, rank);
  Dims order(rank);
  for (size_t i = 0; i < rank; ++i) {
    order[i] = static_cast<int64_t>(perm.empty() ? rank - 1 - i : normalize_axis(perm[i], rank));
  }
  return order;
}

inline Dims permute(DimsView dims, DimsView order) {
  Dims result;
  for (const int64_t axis : order) result.push_back(dims[static_cast<size_t>(axis)]);
  return result;
}

// Row-major strides, in elements, of known dimensions.
inline Dims dense_strides(DimsView dims) {
  Dims strides(dims.size(), 1);
  for (size_t i = dims.size(); i > 1; --i) strides[i - 2] = strides[i - 1] * dims[i - 1];
  return strides;
}

// Whether two dimensions that must be equal may be.
inline bool may_equal(int64_t a, int64_t b) { return a == b || a == kUnknown || b == kUnknown; }

// NumPy's broadcasting.
inline Dims broadcast_shape(DimsView a, DimsView b) {
  const DimsView shorter = a.size() < b.size() ? a : b;
  Dims result(a.size() < b.size() ? b : a);
  for (size_t i = 0; i < shorter.size(); ++i) {
    int64_t& dim = result[result.size() - shorter.size() + i];
    if (shorter[i] == 1) continue;
    if (dim != 1 && !may_equal(dim, shorter[i])) {
      invalid("the shapes ", shape_text(a), " and ", shape_text(b), " don't broadcast");
    }
    if (dim == 1 || dim == kUnknown) dim = shorter[i];
  }
  return result;
}

// The strides that read a tensor as if it had been broadcast to `rank` axes: zero wherever it repeats.
inline Dims broadcast_strides(DimsView dims, DimsView strides, size_t rank) {
  Dims result(rank - dims.size(), 0);
  for (size_t i = 0; i < dims.size(); ++i) result.push_back(dims[i] == 1 ? 0 : strides[i]);
  return result;
}

}  // namespace tenon::sdk
