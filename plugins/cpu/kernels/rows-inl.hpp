// Part of kernels.cpp, once for each instruction set: passes over one contiguous row.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Adds vectors up in f32 for a while, then in f64, so that a long row loses no more precision than a short one.
class Total {
 public:
  HWY_INLINE Total() : recent_(all(0)) {}

  HWY_INLINE void add(Vec x) {
    recent_ = hn::Add(recent_, x);
    if (++count_ % 128 != 0) return;
    earlier_ += sum_of(recent_);
    recent_ = all(0);
  }
  HWY_INLINE double get() const { return earlier_ + sum_of(recent_); }

 private:
  Vec recent_;
  double earlier_ = 0;
  uint64_t count_ = 0;
};

inline void softmax(const float* x, float* y, int64_t count) {
  const int64_t whole = count / kLanes * kLanes;
  const int64_t left = count - whole;
  const Vec tail = left != 0 ? load_some(x + whole, left, -kInfinity) : all(-kInfinity);
  Vec largest = tail;
  for (int64_t i = 0; i < whole; i += kLanes) largest = hn::Max(largest, load(x + i));
  largest = hn::MaxOfLanes(kD, largest);

  Total total;
  for (int64_t i = 0; i < whole; i += kLanes) {
    const Vec weight = exp_of_negative(hn::Sub(load(x + i), largest));
    total.add(weight);
    store(weight, y + i);
  }
  const Vec tail_weight = exp_of_negative(hn::Sub(tail, largest));
  total.add(tail_weight);

  const Vec factor = all(static_cast<float>(1 / total.get()));
  for (int64_t i = 0; i < whole; i += kLanes) store(hn::Mul(load(y + i), factor), y + i);
  if (left != 0) store_some(hn::Mul(tail_weight, factor), y + whole, left);
}

// The variance comes from a second pass: the mean of squares would cancel where the mean is large.
inline void layer_norm(const float* x, const float* scale, const float* bias, float epsilon, float* y, int64_t count) {
  Total sum;
  for (int64_t i = 0; i < count; i += kLanes) sum.add(load_some(x + i, std::min(kLanes, count - i)));
  const auto mean = static_cast<float>(sum.get() / static_cast<double>(count));

  Total squares;
  for (int64_t i = 0; i < count; i += kLanes) {
    const Vec centred = hn::Sub(load_some(x + i, std::min(kLanes, count - i), mean), all(mean));
    squares.add(hn::Mul(centred, centred));
  }
  const Vec factor = all(static_cast<float>(1 / std::sqrt(squares.get() / static_cast<double>(count) + epsilon)));

  for (int64_t i = 0; i < count; i += kLanes) {
    const int64_t lanes = std::min(kLanes, count - i);
    const Vec normal = hn::Mul(hn::Sub(load_some(x + i, lanes), all(mean)), factor);
    const Vec shift = bias != nullptr ? load_some(bias + i, lanes) : all(0);
    store_some(hn::MulAdd(normal, load_some(scale + i, lanes), shift), y + i, lanes);
  }
}

template <Arithmetic Op, class V>
HWY_INLINE V combine(V a, V b) {
  if constexpr (Op == Arithmetic::kAdd) return a + b;
  if constexpr (Op == Arithmetic::kSubtract) return a - b;
  if constexpr (Op == Arithmetic::kMultiply) return a * b;
  return a / b;
}

template <Arithmetic Op>
HWY_INLINE void combine_rows(const float* a, int64_t a_step, const float* b, int64_t b_step, float* y, int64_t count) {
  if (count == 0) return;
  const Vec first_a = all(*a);
  const Vec first_b = all(*b);
  int64_t i = 0;
  for (; a_step <= 1 && b_step <= 1 && i + kLanes <= count; i += kLanes) {
    store(combine<Op>(a_step != 0 ? load(a + i) : first_a, b_step != 0 ? load(b + i) : first_b), y + i);
  }
  for (; i < count; ++i) y[i] = combine<Op>(a[i * a_step], b[i * b_step]);
}

inline void arithmetic(Arithmetic op, const float* a, int64_t a_step, const float* b, int64_t b_step, float* y,
                       int64_t count) {
  switch (op) {
    case Arithmetic::kAdd: return combine_rows<Arithmetic::kAdd>(a, a_step, b, b_step, y, count);
    case Arithmetic::kSubtract: return combine_rows<Arithmetic::kSubtract>(a, a_step, b, b_step, y, count);
    case Arithmetic::kMultiply: return combine_rows<Arithmetic::kMultiply>(a, a_step, b, b_step, y, count);
    case Arithmetic::kDivide: return combine_rows<Arithmetic::kDivide>(a, a_step, b, b_step, y, count);
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
