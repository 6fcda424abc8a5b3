// A program's constants on the device, in a few large allocations.
#pragma once

#include "recorder.hpp"

namespace tenon::gpu {

class ConstantPool {
 public:
  // `expected_bytes` is a guess at the total, which sizes the allocations.
  explicit ConstantPool(Gpu& gpu, uint64_t expected_bytes = 0) : gpu_(gpu), expected_(expected_bytes) {}

  // `fill` writes the elements in the device's form. With `halved` they take two bytes each.
  Constant add(tenon_dtype dtype, DimsView dims, const std::function<void(std::byte*)>& fill, bool halved = false);

 private:
  Gpu& gpu_;
  uint64_t expected_;
  std::vector<Allocation> allocations_;
  Region free_;
};

}  // namespace tenon::gpu
