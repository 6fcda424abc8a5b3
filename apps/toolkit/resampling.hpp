// A row of samples at another spacing, smoothed first where that is wider, so that nothing aliases.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tenon::toolkit {

// What one new sample is made of. The weights add up to 1.
struct Taps {
  int64_t first = 0;
  std::vector<float> weights;
};

// For `count` pixels that cover `length` from `start` on, in a row of `size`. It is Pillow's bilinear filter.
std::vector<Taps> pixel_taps(int64_t size, double start, double length, int64_t count);

// The first `count` samples at the new rate, by a windowed sinc.
std::vector<float> resampled(std::span<const float> samples, int64_t old_rate, int64_t new_rate, int64_t count);

}  // namespace tenon::toolkit
