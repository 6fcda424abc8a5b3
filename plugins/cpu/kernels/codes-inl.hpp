// Part of kernels.cpp, once for each instruction set: bytes that stand for reals.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Rounds reals, halves to even, and adds the zero point. Each lane's lowest byte is its code.
class ToCodes {
 public:
  HWY_INLINE ToCodes(int32_t zero, Bounds bounds)
      : zero_(zero),
        least_(std::clamp(bounds.low, static_cast<float>(-zero), static_cast<float>(255 - zero))),
        most_(std::clamp(bounds.high, static_cast<float>(-zero), static_cast<float>(255 - zero))) {}

  HWY_INLINE IntVec operator()(Vec units) const {
    return hn::Add(bits_of(clamp(units, all(least_), all(most_)) + all(0x1.8p23F)), hn::Set(kI, zero_));
  }

 private:
  int32_t zero_;
  float least_;
  float most_;
};

inline std::pair<float, float> find_range(const float* x, int64_t count) {
  Vec least = all(0);
  Vec most = all(0);
  auto has_nan = hn::IsNaN(least);
  const auto take = [&](Vec a, Vec b) HWY_ATTR {
    least = hn::Min(least, hn::Min(a, b));
    most = hn::Max(most, hn::Max(a, b));
    has_nan = hn::Or(has_nan, hn::Or(hn::IsNaN(a), hn::IsNaN(b)));
  };
  int64_t i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes) take(load(x + i), load(x + i + kLanes));
  for (; i < count; i += kLanes) take(load_some(x + i, std::min(kLanes, count - i), 0), all(0));
  if (!hn::AllFalse(kD, has_nan)) return {NAN, NAN};
  return {hn::GetLane(hn::MinOfLanes(kD, least)), hn::GetLane(hn::MaxOfLanes(kD, most))};
}

// NaN gives the number 0.
inline void quantize(const float* x, const Quantization& how, uint8_t* y, int64_t count) {
  const Vec scale = all(how.scale);
  const Vec for_nan = all(static_cast<float>(-how.zero));
  const IntVec flip = hn::Set(kI, how.flip());
  const ToCodes to_codes(how.code_of_zero(), {-kInfinity, kInfinity});
  const auto step = [&](int64_t i, int64_t lanes) HWY_ATTR {
    const Vec units = load_some(x + i, lanes) / scale;
    store_bytes(hn::Xor(to_codes(hn::IfThenElse(hn::IsNaN(units), for_nan, units)), flip), y + i, lanes);
  };
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) step(i, kLanes);
  if (i < count) step(i, count - i);
}

inline void dequantize(const uint8_t* x, const Quantization& how, float* y, int64_t count) {
  const Vec scale = all(how.scale);
  const IntVec flip = hn::Set(kI, how.flip());
  const IntVec zero = hn::Set(kI, how.code_of_zero());
  const auto for_all = [&](const auto& real_of) HWY_ATTR {
    int64_t i = 0;
    for (; i + kLanes <= count; i += kLanes) store(real_of(load_bytes(x + i, kLanes)), y + i);
    if (i < count) store_some(real_of(load_bytes(x + i, count - i)), y + i, count - i);
  };
  if (how.flip() == 0 && how.scale == 1)
    return for_all([&](IntVec codes) HWY_ATTR { return hn::ConvertTo(kD, hn::Sub(codes, zero)); });
  for_all([&](IntVec codes) HWY_ATTR { return hn::ConvertTo(kD, hn::Sub(hn::Xor(codes, flip), zero)) * scale; });
}

inline void combine_codes(const CodeArithmetic& how, const uint8_t* a, const uint8_t* b, uint8_t* y, int64_t count) {
  const ToCodes to_codes(how.zero, bounds_of(how.clamp));
  const Vec a_scale = all(how.scales[0]);
  const Vec b_scale = all(how.scales[1]);
  const Vec a_shift = all(how.shifts[0]);
  const Vec b_shift = all(how.shifts[1]);
  const auto for_all = [&](const auto& units_of) HWY_ATTR {
    const auto step = [&](int64_t i, int64_t lanes) HWY_ATTR {
      const Vec left = hn::ConvertTo(kD, load_bytes(a + i, lanes));
      store_bytes(to_codes(units_of(left, hn::ConvertTo(kD, load_bytes(b + i, lanes)))), y + i, lanes);
    };
    int64_t i = 0;
    for (; i + kLanes <= count; i += kLanes) step(i, kLanes);
    if (i < count) step(i, count - i);
  };
  if (how.multiplies) {
    for_all([&](Vec left, Vec right)
                HWY_ATTR { return hn::MulAdd(left, a_scale, a_shift) * hn::MulAdd(right, b_scale, b_shift); });
  } else {
    const Vec shift = a_shift + b_shift;
    for_all([&](Vec left, Vec right) HWY_ATTR { return hn::MulAdd(left, a_scale, hn::MulAdd(right, b_scale, shift)); });
  }
}

inline void look_up(const ByteTable& table, const uint8_t* x, uint8_t* y, int64_t count) {
  int64_t i = 0;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // A shuffle reads 16 entries, and gives zero for a negative index. So each 16 are held as their difference from the
  // 16 before, and a code picks up all the differences up to its own.
  const hn::Repartition<uint8_t, Floats> d;
  HWY_ALIGN ByteTable differences = table;
  for (size_t k = 0; k < 128 - 16; ++k) {
    differences[k + 16] ^= table[k];
    differences[k + 128 + 16] ^= table[k + 128];
  }
  for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
    const auto codes = hn::LoadU(d, x + i);
    auto index = hn::And(codes, hn::Set(d, 127));
    auto low = hn::Zero(d);
    auto high = hn::Zero(d);
    HWY_UNROLL(8)
    for (size_t k = 0; k < 128; k += 16) {
      low = in_order(hn::Xor(low, hn::TableLookupBytesOr0(hn::LoadDup128(d, &differences[k]), index)));
      high = in_order(hn::Xor(high, hn::TableLookupBytesOr0(hn::LoadDup128(d, &differences[k + 128]), index)));
      index = in_order(hn::Sub(index, hn::Set(d, 16)));
    }
    hn::StoreU(hn::IfThenElse(hn::TestBit(codes, hn::Set(d, 128)), high, low), d, y + i);
  }
#elif HWY_ARCH_ARM_A64
  const std::array quarters{vld1q_u8_x4(table.data()), vld1q_u8_x4(&table[64]), vld1q_u8_x4(&table[128]),
                            vld1q_u8_x4(&table[192])};
  for (; i + 16 <= count; i += 16) {
    uint8x16_t index = vld1q_u8(x + i);
    uint8x16_t found = vqtbl4q_u8(quarters[0], index);
    HWY_UNROLL(3)
    for (size_t k = 1; k < 4; ++k) {
      index = vsubq_u8(index, vdupq_n_u8(64));
      found = vqtbx4q_u8(found, quarters[k], index);
    }
    vst1q_u8(y + i, found);
  }
#endif
  for (; i < count; ++i) y[i] = table[x[i]];
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
