// Whether two devices gave the same results.
#pragma once

#include "resources/tensor.hpp"

namespace tenon::core {

struct Tolerance {
  double share = 0;  // by which a real may be off

  // Whether that is a share of the element's own magnitude, and of the usual one. Otherwise it is of the largest, as
  // suits a sum, whose error doesn't shrink where its terms cancel.
  bool is_per_element = false;

  double negligible = 1e-5;  // for results that cancel to nothing
  double whole = 0;          // by which a whole number may be off
};

// Loose enough for f16 weights, and far below what a broken driver gives.
inline constexpr double kDeviceTolerance = 0.01;

// How `actual` differs from `expected`, or nothing. An infinity must be kept, and anything may stand for a NaN. Both
// are in host memory.
std::string describe_difference(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance);

// The mean of a tensor's finite magnitudes, each counted as 1 at most so that masks and outliers don't sway it. It is 0
// unless the tensor holds reals.
double usual_magnitude(const Tensor& tensor);

}  // namespace tenon::core
