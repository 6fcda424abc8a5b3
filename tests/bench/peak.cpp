// Prints the GFLOP/s of one core that does nothing but multiply and add, with its widest vectors.
#include <algorithm>
#include <chrono>
#include <cstdio>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/peak.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace peak::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Returns the operations done. There are enough independent sums to hide the latency of each.
double spin(float factor, volatile float* result) {
  constexpr int kSums = 12;
  constexpr int kRounds = 1000000;
  const hn::CappedTag<float, 16> d;
  const auto x = hn::Set(d, factor);
  hn::Vec<decltype(d)> sums[kSums];
  for (int i = 0; i < kSums; ++i) sums[i] = hn::Set(d, factor * static_cast<float>(i));
  for (int round = 0; round < kRounds; ++round) {
    HWY_UNROLL(12)
    for (auto& sum : sums) sum = hn::MulAdd(sum, x, x);
  }
  for (const auto& sum : sums) *result = hn::GetLane(sum);
  return 2.0 * kSums * kRounds * static_cast<double>(hn::Lanes(d));
}

}  // namespace peak::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace peak {

HWY_EXPORT(spin);

double best_rate() {
  double best = 0;
  volatile float sink = 0.5F;
  for (int i = 0; i < 100; ++i) {
    const auto start = std::chrono::steady_clock::now();
    const double done = HWY_DYNAMIC_DISPATCH(spin)(sink / 2, &sink);
    best = std::max(best, done / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace peak

int main() { std::printf("%.1f\n", peak::best_rate() / 1e9); }
#endif
