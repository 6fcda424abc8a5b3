// Whether two devices gave the same results.
#pragma once

#include "resources/tensor.hpp"

namespace tenon::core {

// How `actual` differs from `expected`, or nothing. A real may be off by `tolerance` of the largest finite magnitude,
// and must be finite where the other is. That share of whole numbers may differ, since a near tie can flip an index.
std::string describe_difference(const Tensor& actual, const Tensor& expected, double tolerance);

// Loose enough for f16 weights, and far below what a broken driver gives.
inline constexpr double kDeviceTolerance = 0.01;

}  // namespace tenon::core
