// Part of kernels.cpp, once for each instruction set: attention that reads a cache where it lies, with no packing.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Two for each query, so that eight are in flight. The compiler only keeps them in registers if all that touches them
// is unrolled and inlined.
template <int64_t Queries>
struct SumPairs {
  HWY_INLINE SumPairs() {  // NOLINT(*-member-init)
    HWY_UNROLL(4)
    for (int64_t q = 0; q < Queries; ++q) first[q] = second[q] = all(0);
  }

  // `factor_of(q)` times each of two vectors.
  template <class FactorOf>
  HWY_INLINE void add(Vec a, Vec b, const FactorOf& factor_of) {
    HWY_UNROLL(4)
    for (int64_t q = 0; q < Queries; ++q) {
      const Vec factor = factor_of(q);
      first[q] = hn::MulAdd(factor, a, first[q]);
      second[q] = hn::MulAdd(factor, b, second[q]);
    }
  }

  std::array<Vec, Queries> first;
  std::array<Vec, Queries> second;
};

// Two keys at a time.
template <int64_t Queries>
void score_keys_for(const CacheRows& keys, const float* queries, float* scores, int64_t stride) {
  const int64_t size = keys.size;
  for (int64_t key = 0; key < keys.count; key += 2) {
    const int64_t next = std::min(key + 1, keys.count - 1);
    const float* a = keys.data + key * size;
    const float* b = keys.data + next * size;
    SumPairs<Queries> sums;
    int64_t i = 0;
    for (; i + kLanes <= size; i += kLanes)
      sums.add(load(a + i), load(b + i), [=](int64_t q) HWY_ATTR { return load(queries + q * size + i); });
    if (const int64_t lanes = size - i) {
      sums.add(load_some(a + i, lanes), load_some(b + i, lanes),
               [=](int64_t q) HWY_ATTR { return load_some(queries + q * size + i, lanes); });
    }
    HWY_UNROLL(4)
    for (int64_t q = 0; q < Queries; ++q) {
      scores[q * stride + key] = sum_of(sums.first[q]);
      scores[q * stride + next] = sum_of(sums.second[q]);
    }
  }
}

// Adds two whole vectors of columns to `y`, or else `lanes` of one.
template <int64_t Queries, bool IsWhole>
HWY_INLINE void mix_columns(CacheRows values, int64_t lanes, const float* weights, int64_t stride, float* y) {
  SumPairs<Queries> sums;
  for (int64_t row = 0; row < values.count; ++row) {
    const float* line = values.data + row * values.size;
    sums.add(IsWhole ? load(line) : load_some(line, lanes), IsWhole ? load(line + kLanes) : all(0),
             [=](int64_t q) HWY_ATTR { return all(weights[q * stride + row]); });
  }
  HWY_UNROLL(4)
  for (int64_t q = 0; q < Queries; ++q, y += values.size) {
    store_some(load_some(y, lanes) + sums.first[q], y, lanes);
    if (IsWhole) store(load(y + kLanes) + sums.second[q], y + kLanes);
  }
}

// A spell of rows stays in the first-level cache while each pair of vectors passes over it.
template <int64_t Queries>
void mix_values_for(const CacheRows& values, const float* weights, int64_t stride, float* y) {
  constexpr int64_t kSpell = 32;
  const int64_t size = values.size;
  std::fill_n(y, Queries * size, 0.0F);
  for (int64_t top = 0; top < values.count; top += kSpell) {
    const auto from = [&](int64_t i) {
      return CacheRows{values.data + top * size + i, std::min(kSpell, values.count - top), size};
    };
    int64_t i = 0;
    for (; i + 2 * kLanes <= size; i += 2 * kLanes)
      mix_columns<Queries, true>(from(i), kLanes, weights + top, stride, y + i);
    for (; i < size; i += kLanes)
      mix_columns<Queries, false>(from(i), std::min(kLanes, size - i), weights + top, stride, y + i);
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
