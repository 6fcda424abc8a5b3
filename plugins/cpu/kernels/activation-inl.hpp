// Part of kernels.cpp, once for each instruction set: functions of one element.
// The coefficients minimise the largest relative error over each stated range. In f32 that error is below 5e-7.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// The coefficients start with that of x^0.
template <class... Rest>
HWY_INLINE Vec polynomial(Vec x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return all(first);
  } else {
    return hn::MulAdd(polynomial(x, rest...), x, all(first));
  }
}

HWY_INLINE Vec polynomial(Vec x, const std::array<float, 6>& c) {
  return polynomial(x, c[0], c[1], c[2], c[3], c[4], c[5]);
}

// exp(x) as fraction * 2^exponent, for x within a few hundred of zero.
struct SplitExp {
  Vec fraction;
  IntVec exponent;
};

constexpr float kLog2E = 1.44269504F;

// exp(x - whole * ln 2), where that is within 0.347 of zero.
HWY_INLINE Vec exp_of_rest(Vec x, Vec whole) {
  // ln 2 in two parts, the first so short that its product is exact.
  const Vec rest = hn::NegMulAdd(whole, all(1.42860677e-6F), hn::NegMulAdd(whole, all(0x1.62e4p-1F), x));
  return polynomial(rest, 1.0F, 1.0F, 4.999999343e-01F, 1.666652031e-01F, 4.166839185e-02F, 8.368756066e-03F,
                    1.381451757e-03F);
}

HWY_INLINE SplitExp split_exp(Vec x) {
  // Adding this rounds to a whole number, and leaves that number in the low bits.
  const Vec rounder = all(0x1.8p23F);
  const Vec shifted = hn::MulAdd(x, all(kLog2E), rounder);
  return {exp_of_rest(x, hn::Sub(shifted, rounder)), hn::Sub(bits_of(shifted), bits_of(rounder))};
}

HWY_INLINE Vec two_to_the(IntVec exponent) { return from_bits(hn::ShiftLeft<23>(hn::Add(exponent, hn::Set(kI, 127)))); }

// Scaling in two steps reaches both the denormals and infinity.
HWY_INLINE Vec exp(Vec x) {
  const SplitExp parts = split_exp(clamp(x, all(-105), all(89)));
  const auto half = hn::ShiftRight<1>(parts.exponent);
  return hn::Mul(hn::Mul(parts.fraction, two_to_the(half)), two_to_the(hn::Sub(parts.exponent, half)));
}

// For x <= 0. It gives zero in place of a denormal, which would slow the arithmetic that follows on many processors.
HWY_INLINE Vec exp_of_negative(Vec x) {
  const auto vanishes = hn::Lt(x, all(-87));
  const SplitExp parts = split_exp(x);
  return hn::IfThenZeroElse(vanishes, hn::Mul(parts.fraction, two_to_the(parts.exponent)));
}

// 1 + exp(x). The exponent's bias is in the rounder, and the largest exponent gives infinity.
HWY_INLINE Vec one_plus_exp(Vec x) {
  x = clamp(x, all(-20), all(88.7F));
  const Vec rounder = all(0x1.8p23F + 127);
  const Vec shifted = hn::MulAdd(x, all(kLog2E), rounder);
  return hn::MulAdd(exp_of_rest(x, hn::Sub(shifted, rounder)), from_bits(hn::ShiftLeft<23>(bits_of(shifted))), all(1));
}

HWY_INLINE Vec sigmoid(Vec x) { return hn::Div(all(1), one_plus_exp(hn::Neg(x))); }

// An odd function that is `fit` up to `limit`, and rounds to 1 beyond.
HWY_INLINE Vec saturate(Vec x, Vec fit, float limit) {
  const auto beyond = hn::Or(hn::Gt(hn::Abs(x), all(limit)), hn::Gt(hn::Abs(fit), all(1)));
  return hn::IfThenElse(beyond, hn::CopySign(all(1), x), fit);
}

HWY_INLINE Vec erf(Vec x) {
  const Vec square = hn::Mul(x, x);
  return saturate(x, hn::Div(hn::Mul(x, polynomial(square, sdk::kErfAbove)), polynomial(square, sdk::kErfBelow)),
                  sdk::kErfLimit);
}

HWY_INLINE Vec tanh(Vec x) {
  const Vec square = hn::Mul(x, x);
  const Vec above = polynomial(square, 1.0F, 1.338102657e-01F, 3.495589212e-03F, 2.060909932e-05F, 1.335468316e-08F);
  const Vec below = polynomial(square, 1.0F, 4.671434216e-01F, 2.587698637e-02F, 3.285636558e-04F, 7.776567584e-07F);
  return saturate(x, hn::Div(hn::Mul(x, above), below), 9);
}

// Highway's functions hold within a range, to 4 units in the last place. The C library takes any other vector.
HWY_INLINE bool is_within(Vec x, float least, float most) {
  return hn::AllTrue(kD, hn::And(hn::Ge(x, all(least)), hn::Le(x, all(most))));
}

HWY_NOINLINE inline Vec by_lane(float (*function)(float), Vec x) {
  std::array<float, kLanes> lanes{};
  store(x, lanes.data());
  for (float& lane : lanes) lane = function(lane);
  return load(lanes.data());
}

template <Activation::Kind Which>
HWY_INLINE Vec apply_transcendental(Vec x) {
  using enum Activation::Kind;
  if constexpr (Which == kLog) return is_within(x, 1e-37F, 1e38F) ? hn::Log(kD, x) : by_lane(::logf, x);
  if constexpr (Which == kLog1p) return is_within(x, 0, 1e38F) ? hn::Log1p(kD, x) : by_lane(::log1pf, x);
  if constexpr (Which == kExpm1) return is_within(x, -80, 80) ? hn::Expm1(kD, x) : by_lane(::expm1f, x);
  if constexpr (Which == kSin) return is_within(x, -1000, 1000) ? hn::Sin(kD, x) : by_lane(::sinf, x);
  if constexpr (Which == kCos) return is_within(x, -1000, 1000) ? hn::Cos(kD, x) : by_lane(::cosf, x);
  return x;
}

template <Activation::Kind Which>
HWY_INLINE Vec apply(Vec x, Vec alpha, Vec beta) {
  using enum Activation::Kind;
  if constexpr (Which == kClamp) return clamp(x, alpha, beta);
  if constexpr (Which == kLeakyRelu) return hn::IfThenElse(hn::Lt(x, all(0)), hn::Mul(x, alpha), x);
  if constexpr (Which == kHardSigmoid) return clamp(hn::MulAdd(x, alpha, beta), all(0), all(1));
  if constexpr (Which == kHardSwish) return hn::Mul(x, apply<kHardSigmoid>(x, all(1.0F / 6), all(0.5F)));
  if constexpr (Which == kSigmoid) return sigmoid(x);
  if constexpr (Which == kTanh) return tanh(x);
  if constexpr (Which == kGelu) return hn::Mul(x, hn::MulAdd(erf(hn::Mul(x, all(0.707106781F))), all(0.5F), all(0.5F)));
  if constexpr (Which == kGeluTanh) {
    // (1 + tanh(u)) / 2 is sigmoid(2u).
    constexpr auto kCubic = static_cast<float>(-1.595769122 * sdk::kGeluCubic);
    return hn::Div(x, one_plus_exp(hn::Mul(x, polynomial(hn::Mul(x, x), -1.595769122F, kCubic))));
  }
  if constexpr (Which == kErf) return erf(x);
  if constexpr (Which == kExp) return exp(x);
  if constexpr (Which == kSqrt) return hn::Sqrt(x);
  if constexpr (Which == kSwish) return hn::Div(x, one_plus_exp(hn::Mul(x, hn::Neg(alpha))));
  if constexpr (Which == kElu)
    return hn::IfThenElse(hn::Lt(x, all(0)), hn::Mul(hn::Expm1(kD, clamp(x, all(-80), all(0))), alpha), x);
  if constexpr (Which == kAbs) return hn::Abs(x);
  if constexpr (Which == kNegate) return hn::Xor(x, all(-0.0F));
  if constexpr (Which == kReciprocal) return hn::Div(all(1), x);
  if constexpr (Which == kSquare) return hn::Mul(x, x);
  if constexpr (Which == kCube) return hn::Mul(hn::Mul(x, x), x);
  if constexpr (Which == kFloor) return hn::CopySign(hn::Floor(x), x);
  if constexpr (Which == kCeil) return hn::CopySign(hn::Ceil(x), x);
  if constexpr (Which == kRound) return hn::CopySign(hn::Round(x), x);
  return apply_transcendental<Which>(x);
}

// Rows of `count` elements, `stride` apart in both x and y.
struct Rows {
  const float* x;
  float* y;
  int64_t count;
  int64_t rows;
  int64_t stride;
};

template <Activation::Kind Which>
HWY_NOINLINE void apply_to_rows(const Activation& activation, Rows block) {
  const Vec alpha = all(activation.alpha);
  const Vec beta = all(activation.beta);
  const Vec scale = all(activation.scale);
  const Vec shift = all(activation.shift);
  const auto result_of = [&](Vec x) HWY_ATTR { return hn::MulAdd(apply<Which>(x, alpha, beta), scale, shift); };
  if (block.stride == block.count) block = {block.x, block.y, block.rows * block.count, 1, 0};
  for (int64_t row = 0; row < block.rows; ++row) {
    const float* x = block.x + row * block.stride;
    float* y = block.y + row * block.stride;
    int64_t i = 0;
    for (; i + kLanes <= block.count; i += kLanes) store(result_of(load(x + i)), y + i);
    const int64_t left = block.count - i;
    if (left != 0) store_some(result_of(load_some(x + i, left, 1)), y + i, left);
  }
}

template <int... Kind>
constexpr auto row_functions(std::integer_sequence<int, Kind...> /*kinds*/) {
  return std::array{apply_to_rows<static_cast<Activation::Kind>(Kind)>...};
}

inline void activate_rows(const Activation& activation, const Rows& block) {
  constexpr int kKinds = static_cast<int>(Activation::Kind::kLast) + 1;
  static constexpr auto kFunctions = row_functions(std::make_integer_sequence<int, kKinds>());
  kFunctions[static_cast<size_t>(activation.kind)](activation, block);
}

inline void activate(const Activation& activation, const float* x, float* y, int64_t count) {
  activate_rows(activation, {x, y, count, 1, 0});
}

// A producer clamps its results while they are in registers, and applies anything else in a second pass.
struct Bounds {
  float low;
  float high;
};

inline Bounds bounds_of(const Activation& activation) {
  if (activation.kind != Activation::Kind::kClamp) return {-kInfinity, kInfinity};
  return {activation.alpha, activation.beta};
}

inline void second_pass(const Activation& activation, const Rows& block) {
  if (!activation.is_clamp_at_most()) activate_rows(activation, block);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
