// How far results are from those that were expected.
#pragma once

#include "toolkit/text.hpp"

namespace tenon::toolkit {

// Loose enough for f16 weights, and far below what a broken driver gives.
inline constexpr double kUsualTolerance = 0.01;

struct Difference {
  // The largest difference of an element, as a share of its tensor's largest expected magnitude. It is infinite for
  // another shape, a stray NaN or infinity, and a string, a bool or an index that differs at all.
  double error = 0;
  std::string output;  // that has it
  std::string detail;  // "element 3 is 0.5, not 0.7"
};

// The worst of the outputs that are in `expected`.
Difference difference_of(const Inputs& actual, const Inputs& expected);

// `given` are each FILE or NAME=FILE, of outputs. Errors name the file.
Inputs read_expected(const Model& model, const std::vector<std::string>& given);

}  // namespace tenon::toolkit
