#include "tensor.hpp"

#include <numeric>

#include "tenon/sdk/strides.hpp"

namespace tenon::gpu {
namespace {

template <class T>
int32_t word_of(T element) {
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, sdk::Bool>) {
    return sdk::convert<int32_t>(element);
  } else {
    return element.bits;
  }
}

}  // namespace

void to_device_form(tenon_dtype dtype, int64_t count, const void* from, std::byte* to) {
  const auto elements = static_cast<size_t>(count);
  if (sdk::dtype_size(dtype) >= 4) {
    std::copy_n(static_cast<const std::byte*>(from), elements * sdk::dtype_size(dtype), to);
    return;
  }
  if (sdk::is_small(dtype)) {
    for (size_t i = 0; i < elements; ++i)
      reinterpret_cast<int32_t*>(to)[i] =
          sdk::is_float(dtype) ? sdk::load<uint8_t>(from, i) : sdk::load_as<int32_t>(dtype, from, i);
    return;
  }
  sdk::visit_dtype(dtype, [&]<class T>(T) {
    for (size_t i = 0; i < elements; ++i) reinterpret_cast<int32_t*>(to)[i] = word_of(sdk::load<T>(from, i));
  });
}

void to_host_form(tenon_dtype dtype, int64_t count, const std::byte* from, void* to) {
  const auto* words = reinterpret_cast<const uint32_t*>(from);
  switch (sdk::dtype_size(dtype)) {
    case 1:
      std::transform(words, words + count, static_cast<uint8_t*>(to),
                     [mask = (1U << sdk::dtype_bits(dtype)) - 1](uint32_t word) { return word & mask; });
      break;
    case 2: std::copy_n(words, count, static_cast<uint16_t*>(to)); break;
    default: std::copy_n(from, static_cast<size_t>(count) * sdk::dtype_size(dtype), static_cast<std::byte*>(to));
  }
}

bool Tensor::has_strides(DimsView others) const {
  for (size_t i = 0; i < rank(); ++i) {
    if (dims[i] != 1 && strides[i] != others[i]) return false;
  }
  return true;
}

Dims Tensor::memory_order() const {
  Dims order(rank());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](int64_t axis) {
    const auto at = static_cast<size_t>(axis);
    return std::pair(dims[at] == 1 || strides[at] == 0 ? INT64_MIN : -std::abs(strides[at]), axis);
  };
  std::ranges::sort(order, {}, key);
  return order;
}

Tensor Tensor::broadcast_to(DimsView target) const {
  return {storage, dtype, offset, target, sdk::broadcast_strides(dims, strides, target.size())};
}

Tensor Tensor::permuted(DimsView order) const {
  return {storage, dtype, offset, sdk::permute(dims, order), sdk::permute(strides, order)};
}

Tensor Tensor::narrowed(size_t axis, int64_t start, int64_t count, int64_t step) const {
  Tensor part = *this;
  part.offset += start * strides[axis];
  part.dims[axis] = count;
  part.strides[axis] *= step;
  return part;
}

Tensor Tensor::moved(size_t axis, size_t to) const {
  Dims order;
  for (size_t i = 0, next = 0; i < rank(); ++i) {
    if (i != to && next == axis) ++next;
    order.push_back(static_cast<int64_t>(i == to ? axis : next++));
  }
  return permuted(order);
}

// Each run of axes that is evenly spaced in memory may be cut anew, but no new axis may span two runs.
std::optional<Tensor> Tensor::viewed_as(DimsView target) const {
  Tensor view{storage, dtype, offset, target, Dims(target.size(), 1)};
  if (count() == 0) return view;
  const Dims dense = sdk::dense_strides(dims);
  auto runs = sdk::loop_axes<2>(dims, std::array<DimsView, 2>{dense, strides});
  for (size_t i = target.size(); i-- > 0;) {
    if (target[i] == 1) continue;
    sdk::LoopAxis<2>& run = runs.back();
    if (run.size % target[i] != 0) return std::nullopt;
    view.strides[i] = run.strides[1];
    run.strides[1] *= target[i];
    run.size /= target[i];
    if (run.size == 1) runs.pop_back();
  }
  return view;
}

}  // namespace tenon::gpu
