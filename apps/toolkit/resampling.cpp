#include "toolkit/resampling.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace tenon::toolkit {
namespace {

// Of the samples from `first` up to `end`.
template <class Weight>
Taps taps_of(int64_t first, int64_t end, const Weight& weight) {
  Taps taps{first};
  for (int64_t i = first; i < end; ++i) taps.weights.push_back(static_cast<float>(weight(static_cast<double>(i))));
  const double total = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
  for (float& each : taps.weights) each = static_cast<float>(each / total);
  return taps;
}

// For a new sample that lies `offset` after old sample 0. `band` is the share of the old frequencies that is kept.
Taps sinc_taps(double offset, double band) {
  constexpr double kLobes = 32;
  const auto reach = static_cast<int64_t>(std::ceil(kLobes / band));
  return taps_of(-reach, reach + 1, [&](double i) {
    const double angle = std::numbers::pi * (i - offset) * band;
    if (std::abs(angle) >= std::numbers::pi * kLobes) return 0.0;
    const double blackman = 0.42 + 0.5 * std::cos(angle / kLobes) + 0.08 * std::cos(2 * angle / kLobes);
    return angle == 0 ? 1 : blackman * std::sin(angle) / angle;
  });
}

}  // namespace

std::vector<Taps> pixel_taps(int64_t size, double start, double length, int64_t count) {
  const double step = length / static_cast<double>(count);
  const double reach = std::max(step, 1.0);
  std::vector<Taps> all;
  for (int64_t i = 0; i < count; ++i) {
    const double centre = start + (static_cast<double>(i) + 0.5) * step;
    all.push_back(taps_of(std::max<int64_t>(std::llround(centre - reach), 0),
                          std::min<int64_t>(std::llround(centre + reach), size),
                          [&](double k) { return std::max(1 - std::abs(k + 0.5 - centre) / reach, 0.0); }));
  }
  return all;
}

std::vector<float> resampled(std::span<const float> samples, int64_t old_rate, int64_t new_rate, int64_t count) {
  // The usual rates have fewer offsets than this between them, and get them exactly.
  const int64_t phases = std::min<int64_t>(new_rate / std::gcd(old_rate, new_rate), 4096);
  const double band = 0.95 * std::min(1.0, static_cast<double>(new_rate) / static_cast<double>(old_rate));
  std::map<int64_t, Taps> by_phase;
  std::vector<float> result(static_cast<size_t>(count));
  for (int64_t i = 0; i < count; ++i) {
    const int64_t phase = i * old_rate % new_rate * phases / new_rate;
    Taps& taps = by_phase[phase];
    if (taps.weights.empty()) taps = sinc_taps(static_cast<double>(phase) / static_cast<double>(phases), band);
    const int64_t first = i * old_rate / new_rate + taps.first;
    float sum = 0;
    for (int64_t k = std::max<int64_t>(-first, 0);
         k < std::min<int64_t>(std::ssize(taps.weights), std::ssize(samples) - first); ++k)
      sum += taps.weights[static_cast<size_t>(k)] * samples[static_cast<size_t>(first + k)];
    result[static_cast<size_t>(i)] = sum;
  }
  return result;
}

}  // namespace tenon::toolkit
