// Compact weights as f32, for a device that doesn't take them as they are. A lowering only says how they would be
// widened, since most routings are never prepared.
#pragma once

#include <functional>

#include "graph/graph.hpp"

namespace tenon::core {

// A device may find a larger weight too large. Every GPU has buffers of twice this.
inline constexpr size_t kHugeWeightBytes = size_t{64} << 20;

struct Widening {
  Dims key;  // the same for any two that give the same elements
  std::function<void(float* elements)> write;
};

// Each gives a value that no node writes. The second is the [K, N] matrix of a MatMulNBits with constant weights.
Value widened_halves(const Value& narrow);
Value widened_codes(const Node& product, std::span<const Value> values);

// Makes constants of any such values. Graphs share one for as long as one of them has it, and it counts in `account`.
void widen(std::span<Value> values, const AccountPtr& account, bool for_workers);

}  // namespace tenon::core
