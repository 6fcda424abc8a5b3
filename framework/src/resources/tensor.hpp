#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "resources/device_memory.hpp"
#include "tenon/sdk/shape.hpp"

namespace tenon::core {

using sdk::Dims;
using sdk::DimsView;
using sdk::kUnknown;

// A dense, row-major tensor. Copies share their elements.
struct Tensor {
  tenon_dtype dtype = TENON_DTYPE_NONE;
  Dims dims;
  std::byte* data = nullptr;          // may be unaligned and read-only where it points into a model's file
  std::shared_ptr<const void> owner;  // keeps `data` alive; empty for borrowed memory
  DeviceMemory* on_device = nullptr;  // in place of `data`. Only a run's inputs and outputs may have it.

  // The elements are left uninitialised, but for strings, which are empty.
  static Tensor allocate(tenon_dtype dtype, DimsView dims, const AccountPtr& account = nullptr);
  static Tensor copy_of(tenon_dtype dtype, DimsView dims, const void* data);  // and of the text of strings
  static Tensor scalar(tenon_dtype dtype, double value);
  static Tensor vector(DimsView values);

  explicit operator bool() const { return dtype != TENON_DTYPE_NONE; }
  size_t bytes() const { return sdk::byte_count(dtype, dims); }
  bool is_aligned() const;

  // Has it count in `account` from now on.
  void count_in(const AccountPtr& account);

  // Of a string tensor.
  std::span<tenon_string> strings() const {
    return {reinterpret_cast<tenon_string*>(data), bytes() / sizeof(tenon_string)};
  }

  // Has a string tensor's elements point at a copy of their text, which it keeps alive. Does nothing for another type.
  void own_text();
};

}  // namespace tenon::core
