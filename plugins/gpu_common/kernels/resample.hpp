// Weighted taps along one axis of a tensor of reals, or two.
#pragma once

#include "plan/recorder.hpp"

namespace tenon::gpu {

// `width` indexes and weights for each new position. One whose first index is negative lies outside.
struct AxisTaps {
  size_t axis = 0;
  int64_t width = 1;
  std::vector<int32_t> indexes;
  std::vector<float> weights;
};

// The axes are done in that order, two at once where their taps are few. `outside` stands for what lies outside.
Tensor resample(Recorder& recorder, Tensor x, std::span<const AxisTaps> axes, float outside);

}  // namespace tenon::gpu
