// Part of kernels.cpp, once for each instruction set: statistics of rows, and what is scaled by them.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// The sum of term(first, lanes) over a row. It is kept in f32 for a while, then in f64, so that a long row loses no
// more precision than a short one.
template <class Term>
HWY_INLINE double total_of(int64_t count, const Term& term) {
  constexpr int64_t kSpell = 128 * kLanes;
  double total = 0;
  for (int64_t i = 0; i < count;) {
    const int64_t end = std::min(i + kSpell, count);
    Vec even = all(0);
    Vec odd = all(0);
    for (; i + 2 * kLanes <= end; i += 2 * kLanes) {
      even = even + term(i, kLanes);
      odd = odd + term(i + kLanes, kLanes);
    }
    for (; i < end; i += kLanes) even = even + term(i, std::min(kLanes, end - i));
    total += sum_of(even + odd);
  }
  return total;
}

// Writes exp(x - largest), and returns the sum.
HWY_INLINE double exponentiate(const float* x, Vec largest, float* y, int64_t count) {
  return total_of(count, [&](int64_t i, int64_t lanes) HWY_ATTR {
    const Vec weight = exp_of_negative((lanes == kLanes ? load(x + i) : load_some(x + i, lanes, -kInfinity)) - largest);
    store_some(weight, y + i, lanes);
    return weight;
  });
}

inline void softmax(const float* x, float* y, int64_t count) {
  Vec largest = all(-kInfinity);
  for (int64_t i = 0; i < count; i += kLanes)
    largest = hn::Max(largest, load_some(x + i, std::min(kLanes, count - i), -kInfinity));
  const auto factor = static_cast<float>(1 / exponentiate(x, hn::MaxOfLanes(kD, largest), y, count));
  combine_rows<Arithmetic::kMultiply>({y, 1}, {&factor, 0}, y, {1, count});
}

// Each pass takes all the rows, so that one row's reduction overlaps the next row's arithmetic.
inline void weigh_scores(float* x, Extent extent, float scale, const Strided& mask, float* factors) {
  const int64_t count = extent.count;
  const int64_t whole = count / kLanes * kLanes;
  for (int64_t row = 0; row < extent.rows; ++row) {
    float* scores = x + row * count;
    const Strided added{mask.data + row * mask.stride, mask.step};
    const auto step = [&](int64_t i, int64_t lanes) HWY_ATTR {
      const Vec score = hn::MulAdd(load_some(scores + i, lanes), all(scale), load_strided(added, i, lanes));
      store_some(score, scores + i, lanes);
      return hn::IfThenElse(hn::FirstN(kD, static_cast<size_t>(lanes)), score, all(-kInfinity));
    };
    Vec largest = whole < count ? step(whole, count - whole) : all(-kInfinity);
    for (int64_t i = 0; i < whole; i += kLanes) largest = hn::Max(largest, step(i, kLanes));
    factors[row] = hn::GetLane(hn::MaxOfLanes(kD, largest));
  }
  for (int64_t row = 0; row < extent.rows; ++row)
    factors[row] = 1 / static_cast<float>(exponentiate(x + row * count, all(factors[row]), x + row * count, count));
}

inline float weigh_piece(float* x, int64_t count, float& largest) {
  Vec top = all(largest);
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) top = hn::Max(top, load(x + i));
  if (i < count) top = hn::Max(top, load_some(x + i, count - i, -kInfinity));
  largest = hn::GetLane(hn::MaxOfLanes(kD, top));
  return static_cast<float>(exponentiate(x, all(largest != -kInfinity ? largest : 0), x, count));
}

inline double sum_row(const float* x, int64_t count) {
  return total_of(count, [&](int64_t i, int64_t lanes) HWY_ATTR { return load_some(x + i, lanes); });
}

// The variance comes from a second pass: the mean of squares would cancel where the mean is large.
inline void layer_norm(const float* x, const float* scale, const float* bias, float epsilon, float* y, int64_t count) {
  const double share = 1 / static_cast<double>(count);
  const auto mean = static_cast<float>(sum_row(x, count) * share);
  const double squares = total_of(count, [&](int64_t i, int64_t lanes) HWY_ATTR {
    const Vec centred = load_some(x + i, lanes, mean) - all(mean);
    return centred * centred;
  });
  const Vec factor = all(1 / std::sqrt(static_cast<float>(squares * share) + epsilon));
  const auto step = [&](int64_t i, int64_t lanes) HWY_ATTR {
    const Vec normal = (load_some(x + i, lanes) - all(mean)) * factor;
    const Vec shift = bias != nullptr ? load_some(bias + i, lanes) : all(0);
    store_some(hn::MulAdd(normal, load_some(scale + i, lanes), shift), y + i, lanes);
  };
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) step(i, kLanes);
  if (i < count) step(i, count - i);
}

inline void rms_norm(const float* x, const float* scale, float epsilon, float* y, int64_t count) {
  const double squares = total_of(count, [&](int64_t i, int64_t lanes) HWY_ATTR {
    const Vec element = load_some(x + i, lanes);
    return element * element;
  });
  const Vec factor = all(1 / std::sqrt(static_cast<float>(squares / static_cast<double>(count)) + epsilon));
  for (int64_t i = 0; i < count; i += kLanes) {
    const int64_t lanes = std::min(kLanes, count - i);
    store_some(load_some(x + i, lanes) * factor * load_some(scale + i, lanes), y + i, lanes);
  }
}

template <Fold Kind>
constexpr float kNeutral = Kind == Fold::kSum   ? 0
                           : Kind == Fold::kMax ? -kInfinity
                                                : kInfinity;

// Folds `count` rows of at most four vectors.
template <Fold Kind>
HWY_INLINE std::array<float, 4 * kLanes> fold_four(const float* x, int64_t width, int64_t stride, int64_t count) {
  constexpr Arithmetic kOp = Kind == Fold::kSum   ? Arithmetic::kAdd
                             : Kind == Fold::kMax ? Arithmetic::kMaximum
                                                  : Arithmetic::kMinimum;
  std::array<Vec, 4> folded{all(kNeutral<Kind>), all(kNeutral<Kind>), all(kNeutral<Kind>), all(kNeutral<Kind>)};
  for (int64_t k = 0; k < count; ++k) {
    HWY_UNROLL(4)
    for (int64_t v = 0; v < 4; ++v) {
      if (v * kLanes >= width) break;
      const int64_t lanes = std::min(kLanes, width - v * kLanes);
      folded[v] = combine<kOp>(folded[v], load_some(x + k * stride + v * kLanes, lanes));
    }
  }
  std::array<float, 4 * kLanes> results{};
  HWY_UNROLL(4)
  for (int64_t v = 0; v < 4; ++v) store(folded[v], results.data() + v * kLanes);
  return results;
}

template <Fold Kind>
HWY_INLINE double fold_scalar(double a, double b) {
  if constexpr (Kind == Fold::kSum) return a + b;
  return (Kind == Fold::kMax ? b > a : b < a) || std::isnan(b) ? b : a;
}

template <Fold Kind>
void fold_columns_by(const float* x, int64_t stride, Extent extent, double* results) {
  const int64_t spell = Kind == Fold::kSum ? 128 : extent.rows;
  for (int64_t top = 0; top < extent.rows; top += spell) {
    for (int64_t first = 0; first < extent.count; first += 4 * kLanes) {
      const int64_t width = std::min(4 * kLanes, extent.count - first);
      const auto part = fold_four<Kind>(x + top * stride + first, width, stride, std::min(spell, extent.rows - top));
      for (int64_t i = 0; i < width; ++i) results[first + i] = fold_scalar<Kind>(results[first + i], part[i]);
    }
  }
}

// A few rows at a time are read from end to end, which the processor can foresee.
template <class T, class Load>
HWY_INLINE void sum_dense_columns(const T* x, Extent extent, float* sums, const Load& load_lanes) {
  for (int64_t top = 0; top < extent.rows; top += 8) {
    const int64_t rows = std::min<int64_t>(extent.rows - top, 8);
    const auto step = [&](int64_t column, int64_t lanes) HWY_ATTR {
      const T* from = x + top * extent.count + column;
      auto sum = load_lanes(from, lanes);
      for (int64_t row = 1; row < rows; ++row) sum = hn::Add(sum, load_lanes(from + row * extent.count, lanes));
      Vec real = all(0);
      if constexpr (std::is_same_v<T, float>) {
        real = sum;
      } else {
        real = hn::ConvertTo(kD, sum);
      }
      store_some(top == 0 ? real : real + load_some(sums + column, lanes), sums + column, lanes);
    };
    int64_t column = 0;
    for (; column + kLanes <= extent.count; column += kLanes) step(column, kLanes);
    if (column < extent.count) step(column, extent.count - column);
  }
}

inline void sum_reals(const float* x, Extent extent, float* sums) {
  sum_dense_columns(x, extent, sums, [](const float* from, int64_t lanes) HWY_ATTR { return load_some(from, lanes); });
}

inline void sum_codes(const uint8_t* x, Extent extent, float* sums) {
  sum_dense_columns(x, extent, sums,
                    [](const uint8_t* from, int64_t lanes) HWY_ATTR { return load_bytes(from, lanes); });
}

// NaNs are noted apart, which keeps their test out of each step's latency.
template <Fold Kind>
double extreme_of_row(const float* x, int64_t count) {
  const auto better = [](Vec a, Vec b) HWY_ATTR { return Kind == Fold::kMax ? hn::Max(a, b) : hn::Min(a, b); };
  Vec best = all(kNeutral<Kind>);
  auto has_nan = hn::IsNaN(best);
  const auto take = [&](Vec a, Vec b) HWY_ATTR {
    best = better(best, better(a, b));
    has_nan = hn::Or(has_nan, hn::Or(hn::IsNaN(a), hn::IsNaN(b)));
  };
  int64_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes) take(load(x + i), load(x + i + kLanes));
  for (; i < count; i += kLanes) take(load_some(x + i, std::min(kLanes, count - i), kNeutral<Kind>), best);
  if (!hn::AllFalse(kD, has_nan)) return std::numeric_limits<double>::quiet_NaN();
  return hn::GetLane(Kind == Fold::kMax ? hn::MaxOfLanes(kD, best) : hn::MinOfLanes(kD, best));
}

inline double fold_row(Fold fold, const float* x, int64_t count) {
  if (fold == Fold::kMax) return extreme_of_row<Fold::kMax>(x, count);
  return fold == Fold::kMin ? extreme_of_row<Fold::kMin>(x, count) : sum_row(x, count);
}

inline void fold_columns(Fold fold, const float* x, int64_t stride, Extent extent, double* results) {
  if (fold == Fold::kMax) return fold_columns_by<Fold::kMax>(x, stride, extent, results);
  if (fold == Fold::kMin) return fold_columns_by<Fold::kMin>(x, stride, extent, results);
  fold_columns_by<Fold::kSum>(x, stride, extent, results);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
