#include "shared/elements.hpp"

namespace tenon::ort {

size_t packed_bytes(tenon_dtype dtype, DimsView dims) {
  const size_t bytes = sdk::byte_count(dtype, dims);
  return is_packed(dtype) ? sdk::ceil_div(bytes, static_cast<size_t>(8 / sdk::dtype_bits(dtype))) : bytes;
}

bool is_usable_in_place(tenon_dtype dtype, const void* data) {
  return dtype != TENON_STRING && !is_packed(dtype) &&
         reinterpret_cast<uintptr_t>(data) % sdk::dtype_alignment(dtype) == 0;
}

Tensor borrowed(tenon_dtype dtype, DimsView dims, const void* data) {
  Tensor tensor;
  detail::call(tenon_tensor_wrap, dtype, sdk::shape_of(dims), const_cast<void*>(data), sdk::byte_count(dtype, dims),
               nullptr, nullptr, tensor.receive());
  return tensor;
}

// The first of a byte's elements is in its low bits.
Tensor copied(tenon_dtype dtype, DimsView dims, const void* data) {
  Tensor tensor(dtype, std::vector(dims.begin(), dims.end()));
  const std::span<std::byte> to = tensor.bytes();
  const auto* from = static_cast<const std::byte*>(data);
  if (!is_packed(dtype)) {
    std::copy_n(from, to.size(), to.begin());
    return tensor;
  }
  const auto bits = static_cast<size_t>(sdk::dtype_bits(dtype));
  const auto mask = static_cast<std::byte>((1U << bits) - 1);
  for (size_t i = 0; i < to.size(); ++i) to[i] = from[i * bits / 8] >> i * bits % 8 & mask;
  return tensor;
}

void store(const Tensor& tensor, void* data) {
  const std::span<const std::byte> from = tensor.bytes();
  auto* to = static_cast<std::byte*>(data);
  if (!is_packed(tensor.dtype())) {
    std::ranges::copy(from, to);
    return;
  }
  const auto bits = static_cast<size_t>(sdk::dtype_bits(tensor.dtype()));
  const auto mask = static_cast<std::byte>((1U << bits) - 1);
  std::fill_n(to, packed_bytes(tensor.dtype(), tensor.dims()), std::byte{0});
  for (size_t i = 0; i < from.size(); ++i) to[i * bits / 8] |= (from[i] & mask) << i * bits % 8;
}

}  // namespace tenon::ort
