#include "plan/tensor.hpp"

#include <numeric>

#include "tenon/sdk/strides.hpp"

namespace tenon::gpu {

bool Tensor::has_strides(DimsView others) const {
  for (size_t i = 0; i < rank(); ++i) {
    if (dims[i] != 1 && strides[i] != others[i]) return false;
  }
  return true;
}

bool Tensor::has_fours_along(size_t axis) const {
  for (size_t i = 0; i < rank(); ++i) {
    if (i != axis && dims[i] != 1 && strides[i] % 4 != 0) return false;
  }
  return offset % 4 == 0 && strides[axis] == 1;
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
  return {storage, type, offset, target, sdk::broadcast_strides(dims, strides, target.size())};
}

Tensor Tensor::permuted(DimsView order) const {
  return {storage, type, offset, sdk::permute(dims, order), sdk::permute(strides, order)};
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
  Tensor view{storage, type, offset, target, Dims(target.size(), 1)};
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
