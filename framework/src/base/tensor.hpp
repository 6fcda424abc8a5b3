#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "tenon/sdk/shape.hpp"

namespace tenon::core {

using sdk::Dims;
using sdk::DimsView;
using sdk::kUnknown;

// A dense, row-major tensor in host memory. Copies share their elements.
struct Tensor {
  tenon_dtype dtype = TENON_DTYPE_NONE;
  Dims dims;
  std::byte* data = nullptr;          // may be unaligned and read-only where it points into a model's file
  std::shared_ptr<const void> owner;  // keeps `data` alive; empty for borrowed memory

  // The elements are left uninitialised.
  static Tensor allocate(tenon_dtype dtype, DimsView dims);
  static Tensor copy_of(tenon_dtype dtype, DimsView dims, const void* data);
  static Tensor scalar(tenon_dtype dtype, double value);
  static Tensor vector(DimsView values);

  explicit operator bool() const { return dtype != TENON_DTYPE_NONE; }
  size_t bytes() const { return sdk::byte_count(dtype, dims); }
  bool is_aligned() const;
};

}  // namespace tenon::core
