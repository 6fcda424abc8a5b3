// Part of kernels.cpp, once for each instruction set: attention that reads a cache where it lies, with no packing.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Two keys at a time, so that eight sums are in flight.
template <int64_t Queries>
void score_keys_for(const CacheRows& keys, const float* queries, float* scores, int64_t stride) {
  for (int64_t key = 0; key < keys.count; key += 2) {
    const int64_t next = std::min(key + 1, keys.count - 1);
    std::array<Vec, 2 * Queries> sums;
    sums.fill(all(0));
    const auto step = [&](int64_t i, int64_t lanes) HWY_ATTR {
      const Vec first = load_some(keys.data + key * keys.size + i, lanes);
      const Vec second = load_some(keys.data + next * keys.size + i, lanes);
      HWY_UNROLL(4)
      for (int64_t q = 0; q < Queries; ++q) {
        const Vec query = load_some(queries + q * keys.size + i, lanes);
        sums[2 * q] = hn::MulAdd(query, first, sums[2 * q]);
        sums[2 * q + 1] = hn::MulAdd(query, second, sums[2 * q + 1]);
      }
    };
    int64_t i = 0;
    for (; i + kLanes <= keys.size; i += kLanes) step(i, kLanes);
    if (i < keys.size) step(i, keys.size - i);
    HWY_UNROLL(4)
    for (int64_t q = 0; q < Queries; ++q) {
      scores[q * stride + key] = sum_of(sums[2 * q]);
      scores[q * stride + next] = sum_of(sums[2 * q + 1]);
    }
  }
}

// A spell of rows stays in the first-level cache while each pair of vectors passes over it.
template <int64_t Queries>
void mix_values_for(const CacheRows& values, const float* weights, int64_t stride, float* y) {
  constexpr int64_t kSpell = 32;
  std::fill_n(y, Queries * values.size, 0.0F);
  for (int64_t top = 0; top < values.count; top += kSpell) {
    const auto step = [&](int64_t i, int64_t lanes, int64_t more_lanes) HWY_ATTR {
      std::array<Vec, 2 * Queries> sums;
      sums.fill(all(0));
      for (int64_t row = top; row < std::min(top + kSpell, values.count); ++row) {
        const float* line = values.data + row * values.size + i;
        const Vec first = load_some(line, lanes);
        const Vec second = more_lanes != 0 ? load(line + kLanes) : all(0);
        HWY_UNROLL(4)
        for (int64_t q = 0; q < Queries; ++q) {
          const Vec weight = all(weights[q * stride + row]);
          sums[2 * q] = hn::MulAdd(weight, first, sums[2 * q]);
          sums[2 * q + 1] = hn::MulAdd(weight, second, sums[2 * q + 1]);
        }
      }
      HWY_UNROLL(4)
      for (int64_t q = 0; q < Queries; ++q) {
        float* sum = y + q * values.size + i;
        store_some(load_some(sum, lanes) + sums[2 * q], sum, lanes);
        if (more_lanes != 0) store(load(sum + kLanes) + sums[2 * q + 1], sum + kLanes);
      }
    };
    int64_t i = 0;
    for (; i + 2 * kLanes <= values.size; i += 2 * kLanes) step(i, kLanes, kLanes);
    for (; i < values.size; i += kLanes) step(i, std::min(kLanes, values.size - i), 0);
  }
}

inline void score_keys(const CacheRows& keys, const float* queries, int64_t count, float* scores, int64_t stride) {
  constexpr std::array kByCount{score_keys_for<1>, score_keys_for<2>, score_keys_for<3>, score_keys_for<4>};
  static_assert(kByCount.size() == kMostQueriesTogether);
  kByCount[count - 1](keys, queries, scores, stride);
}

inline void mix_values(const CacheRows& values, const float* weights, int64_t count, int64_t stride, float* y) {
  constexpr std::array kByCount{mix_values_for<1>, mix_values_for<2>, mix_values_for<3>, mix_values_for<4>};
  kByCount[count - 1](values, weights, stride, y);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
