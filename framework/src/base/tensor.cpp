#include "base/tensor.hpp"

#include <algorithm>

#include "tenon/sdk/memory.hpp"

namespace tenon::core {

Tensor Tensor::allocate(tenon_dtype dtype, DimsView dims) {
  auto memory = std::make_shared<sdk::AlignedBytes>(sdk::byte_count(dtype, dims));
  return {dtype, dims, memory->data(), memory};
}

Tensor Tensor::copy_of(tenon_dtype dtype, DimsView dims, const void* data) {
  Tensor tensor = allocate(dtype, dims);
  std::copy_n(static_cast<const std::byte*>(data), tensor.bytes(), tensor.data);
  return tensor;
}

Tensor Tensor::scalar(tenon_dtype dtype, double value) {
  Tensor tensor = allocate(dtype, {});
  sdk::store_as(dtype, tensor.data, 0, value);
  return tensor;
}

Tensor Tensor::vector(DimsView values) {
  return copy_of(TENON_I64, Dims{static_cast<int64_t>(values.size())}, values.data());
}

bool Tensor::is_aligned() const {
  return reinterpret_cast<uintptr_t>(data) % std::max<size_t>(sdk::dtype_size(dtype), 1) == 0;
}

}  // namespace tenon::core
