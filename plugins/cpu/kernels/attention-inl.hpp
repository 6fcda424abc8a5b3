// Part of kernels.cpp, once for each instruction set: attention that reads a cache where it lies, with no packing.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Four keys, or four vectors of a value, times this many queries fill 16 registers.
constexpr int64_t kQueriesTogether = 3;

// A cache is read in four stretches side by side. A spell is so many rows of each, which are fetched together.
constexpr int64_t kSpell = 2;

HWY_INLINE void fetch_later_row(const float* element, int64_t stride) {
  hwy::Prefetch(reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(element) +
                                              kSpell * 4 * static_cast<uintptr_t>(stride)));
}

// The sum of each one's lanes.
template <class D>
HWY_INLINE std::array<float, 4> sums_of(D d, Vec a, Vec b, Vec c, Vec e) {
  if constexpr (hn::MaxLanes(d) < 4) {
    return {sum_of(a), sum_of(b), sum_of(c), sum_of(e)};
  } else {
    const hn::Repartition<uint64_t, D> pairs;
    const auto first = hn::BitCast(pairs, InterleaveLower(d, a, b) + InterleaveUpper(d, a, b));
    const auto second = hn::BitCast(pairs, InterleaveLower(d, c, e) + InterleaveUpper(d, c, e));
    HWY_ALIGN std::array<float, hn::MaxLanes(d)> lanes;  // NOLINT(*-member-init): written before it is read
    store(hn::BitCast(d, InterleaveLower(pairs, first, second)) + hn::BitCast(d, InterleaveUpper(pairs, first, second)),
          lanes.data());
    const hn::FixedTag<hn::TFromD<D>, hn::MaxLanes(d) < 4 ? 1 : 4> four;
    auto total = hn::LoadU(four, lanes.data());
    for (size_t i = 4; i < lanes.size(); i += 4) total = total + hn::LoadU(four, lanes.data() + i);
    std::array<float, 4> sums{};
    hn::StoreU(total, four, sums.data());
    return sums;
  }
}

template <int Queries>
void score_keys_for(const CacheRows& given, const float* queries, float* scores, int64_t stride) {
  const CacheRows keys = given;  // which no store can alias
  const int64_t stretch = (keys.count + 3) / 4;
  for (int64_t top = 0; top < stretch; ++top) {
    int64_t numbers[4];
    const float* rows[4];
    Vec sums[Queries][4];
    HWY_UNROLL(4)
    for (int k = 0; k < 4; ++k) {
      numbers[k] = std::min(top + k * stretch, keys.count - 1);
      rows[k] = keys.data + numbers[k] * keys.stride;
      HWY_UNROLL(4)
      for (int q = 0; q < Queries; ++q) sums[q][k] = all(0);
    }
    const auto step = [&](int64_t i, int64_t lanes) HWY_ATTR {
      Vec own[Queries];
      HWY_UNROLL(4)
      for (int q = 0; q < Queries; ++q) own[q] = load_some(queries + q * keys.size + i, lanes);
      HWY_UNROLL(4)
      for (int k = 0; k < 4; ++k) {
        if (i % 16 == 0) fetch_later_row(rows[k] + i, keys.stride);
        const Vec key = load_some(rows[k] + i, lanes);
        HWY_UNROLL(4)
        for (int q = 0; q < Queries; ++q) sums[q][k] = FloatWords::multiply_add(own[q], key, sums[q][k]);
      }
    };
    int64_t i = 0;
    for (; i + kLanes <= keys.size; i += kLanes) step(i, kLanes);
    if (i < keys.size) step(i, keys.size - i);
    HWY_UNROLL(4)
    for (int q = 0; q < Queries; ++q) {
      const std::array<float, 4> four = sums_of(kD, sums[q][0], sums[q][1], sums[q][2], sums[q][3]);
      HWY_UNROLL(4)
      for (int k = 0; k < 4; ++k) scores[q * stride + numbers[k]] = four[k];
    }
  }
}

// Adds to `Vectors` vectors of each result, of which the last has `lanes`. It takes a spell of each stretch.
template <int Queries, int Vectors>
HWY_INLINE void mix_columns(const CacheRows& values, int64_t top, int64_t stretch, const float* weights, int64_t stride,
                            float* y, int64_t lanes) {
  Vec sums[Queries][Vectors];
  HWY_UNROLL(4)
  for (int q = 0; q < Queries; ++q) {
    HWY_UNROLL(4)
    for (int v = 0; v < Vectors; ++v) sums[q][v] = load_column<Vectors>(y + q * values.size, v, lanes);
  }
  for (const int64_t end = std::min(top + kSpell, stretch); top < end; ++top) {
    for (int64_t row = top; row < values.count; row += stretch) {
      const float* line = values.data + row * values.stride;
      Vec own[Queries];
      HWY_UNROLL(4)
      for (int q = 0; q < Queries; ++q) own[q] = all(weights[q * stride + row]);
      HWY_UNROLL(4)
      for (int v = 0; v < Vectors; ++v) {
        if (v * kLanes % 16 == 0) fetch_later_row(line + v * kLanes, values.stride);
        const Vec value = load_column<Vectors>(line, v, lanes);
        HWY_UNROLL(4)
        for (int q = 0; q < Queries; ++q) sums[q][v] = FloatWords::multiply_add(own[q], value, sums[q][v]);
      }
    }
  }
  HWY_UNROLL(4)
  for (int q = 0; q < Queries; ++q) {
    HWY_UNROLL(4)
    for (int v = 0; v < Vectors; ++v)
      store_some(sums[q][v], y + q * values.size + v * kLanes, v + 1 < Vectors ? kLanes : lanes);
  }
}

template <int Queries>
void mix_values_for(const CacheRows& values, const float* weights, int64_t stride, float* y) {
  std::fill_n(y, Queries * values.size, 0.0F);
  const int64_t stretch = (values.count + 3) / 4;
  const auto from = [&](int64_t i) { return CacheRows{values.data + i, values.count, values.size, values.stride}; };
  for (int64_t top = 0; top < stretch; top += kSpell) {
    int64_t i = 0;
    for (; i + 4 * kLanes <= values.size; i += 4 * kLanes)
      mix_columns<Queries, 4>(from(i), top, stretch, weights, stride, y + i, kLanes);
    for (; i < values.size; i += kLanes)
      mix_columns<Queries, 1>(from(i), top, stretch, weights, stride, y + i, std::min(kLanes, values.size - i));
  }
}

inline void score_keys(const CacheRows& keys, const float* queries, int64_t count, float* scores, int64_t stride) {
  constexpr std::array kByCount{score_keys_for<1>, score_keys_for<2>, score_keys_for<kQueriesTogether>};
  for (int64_t q = 0; q < count; q += kQueriesTogether)
    kByCount[std::min(kQueriesTogether, count - q) - 1](keys, queries + q * keys.size, scores + q * stride, stride);
}

inline void mix_values(const CacheRows& values, const float* weights, int64_t count, int64_t stride, float* y) {
  constexpr std::array kByCount{mix_values_for<1>, mix_values_for<2>, mix_values_for<kQueriesTogether>};
  for (int64_t q = 0; q < count; q += kQueriesTogether)
    kByCount[std::min(kQueriesTogether, count - q) - 1](values, weights + q * stride, stride, y + q * values.size);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
