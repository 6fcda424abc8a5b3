// Turns a shape, and the strides of several operands over it, into the fewest nested loops.
#pragma once

#include <array>
#include <initializer_list>

#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

template <size_t Operands>
struct LoopAxis {
  int64_t size = 1;
  std::array<int64_t, Operands> strides{};
};

// From the outermost axis in. They are sorted so that the first operand is walked in the order of its memory, and
// merged where every operand allows it. Axes of size 1 are left out. An operand with no strides stays where it is.
template <size_t Operands>
SmallVector<LoopAxis<Operands>> loop_axes(DimsView dims, std::span<const DimsView> strides) {
  SmallVector<LoopAxis<Operands>> sorted;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] == 1) continue;
    LoopAxis<Operands> axis{.size = dims[i]};
    std::ranges::transform(strides, axis.strides.begin(), [i](DimsView list) { return list.empty() ? 0 : list[i]; });
    // An insertion sort, since std::stable_sort would allocate.
    sorted.push_back(axis);
    for (size_t k = sorted.size() - 1; k > 0 && sorted[k - 1].strides[0] < axis.strides[0]; --k) {
      std::swap(sorted[k - 1], sorted[k]);
    }
  }
  SmallVector<LoopAxis<Operands>> merged;
  for (const LoopAxis<Operands>& axis : sorted) {
    const auto continues = [&](int64_t outer, int64_t inner) { return outer == inner * axis.size; };
    if (!merged.empty() && std::ranges::equal(merged.back().strides, axis.strides, continues)) {
      merged.back() = {merged.back().size * axis.size, axis.strides};
    } else {
      merged.push_back(axis);
    }
  }
  return merged;
}

}  // namespace tenon::sdk
