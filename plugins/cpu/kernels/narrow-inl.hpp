// Part of kernels.cpp, once for each instruction set: to and from bytes and bf16.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

constexpr hn::Rebind<uint8_t, Floats> kBytes;

// `count` is at most kLanes.
HWY_INLINE IntVec load_bytes(const uint8_t* data, int64_t count) {
  if (count == kLanes) return hn::PromoteTo(kI, hn::LoadU(kBytes, data));
  std::array<uint8_t, kLanes> lanes{};
  std::copy_n(data, count, lanes.begin());
  return hn::PromoteTo(kI, hn::LoadU(kBytes, lanes.data()));
}

// Each lane is between 0 and 255.
HWY_INLINE void store_bytes(IntVec value, uint8_t* data, int64_t count) {
  const auto bytes = hn::TruncateTo(kBytes, hn::BitCast(hn::RebindToUnsigned<Floats>(), value));
  if (count == kLanes) return hn::StoreU(bytes, kBytes, data);
  std::array<uint8_t, kLanes> lanes{};
  hn::StoreU(bytes, kBytes, lanes.data());
  std::copy_n(lanes.begin(), count, data);
}

// NaN gives 0.
inline void quantize(const float* x, const Quantization& how, uint8_t* y, int64_t count) {
  const Vec scale = all(how.scale);
  const Vec zero = all(static_cast<float>(how.zero));
  const Vec least = all(how.is_signed ? -128 : 0);
  const Vec most = all(how.is_signed ? 127 : 255);
  const auto step = [&](int64_t i, int64_t lanes) HWY_ATTR {
    const Vec whole = clamp(hn::Round(load_some(x + i, lanes) / scale) + zero, least, most);
    const IntVec number = hn::ConvertTo(kI, hn::IfThenZeroElse(hn::IsNaN(whole), whole));
    store_bytes(hn::And(number, hn::Set(kI, 255)), y + i, lanes);
  };
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) step(i, kLanes);
  if (i < count) step(i, count - i);
}

inline void dequantize(const uint8_t* x, const Quantization& how, float* y, int64_t count) {
  const Vec scale = all(how.scale);
  const IntVec flip = hn::Set(kI, how.is_signed ? 128 : 0);
  const IntVec zero = hn::Add(hn::Set(kI, how.zero), flip);
  for (int64_t i = 0; i < count; i += kLanes) {
    const int64_t lanes = std::min(kLanes, count - i);
    store_some(hn::ConvertTo(kD, hn::Sub(hn::Xor(load_bytes(x + i, lanes), flip), zero)) * scale, y + i, lanes);
  }
}

template <class Element>
void bytes_to_words(const uint8_t* x, int64_t count, uint8_t flip, float* words) {
  const hn::Repartition<Element, Floats> d;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  constexpr auto kStep = static_cast<int64_t>(hn::MaxLanes(d));
  auto* y = reinterpret_cast<Element*>(words);
  int64_t i = 0;
  for (; i + kStep <= count; i += kStep) {
    const auto flipped = hn::Xor(hn::LoadU(bytes, x + i), hn::Set(bytes, flip));
    if constexpr (sizeof(Element) == 1) {
      hn::StoreU(flipped, d, y + i);
    } else {
      hn::StoreU(hn::PromoteTo(d, flipped), d, y + i);
    }
  }
  for (; i < count || i * sizeof(Element) % 4 != 0; ++i) {
    const auto element = static_cast<Element>(i < count ? x[i] ^ flip : 0);
    std::memcpy(y + i, &element, sizeof(element));
  }
}

inline void floats_to_bf16(const float* x, int64_t count, float* words) {
  const hn::Rebind<uint16_t, Floats> halves;
  auto* y = reinterpret_cast<uint16_t*>(words);
  for (int64_t i = 0; i < count; i += kLanes) {
    const int64_t lanes = std::min(kLanes, count - i);
    const Vec real = load_some(x + i, lanes);
    const IntVec bits = bits_of(hn::IfThenElse(hn::IsNaN(real), all(std::numeric_limits<float>::quiet_NaN()), real));
    const IntVec half_to_even = hn::Add(hn::And(hn::ShiftRight<16>(bits), hn::Set(kI, 1)), hn::Set(kI, 0x7fff));
    const auto sum = hn::BitCast(hn::RebindToUnsigned<Floats>(), hn::Add(bits, half_to_even));
    const auto rounded = hn::TruncateTo(halves, hn::ShiftRight<16>(sum));
    if (lanes == kLanes && kLanes % 2 == 0) {
      hn::StoreU(rounded, halves, y + i);
      continue;
    }
    std::array<uint16_t, kLanes + 1> rest{};
    hn::StoreU(rounded, halves, rest.data());
    std::memcpy(y + i, rest.data(), static_cast<size_t>(lanes + (i + lanes) % 2) * 2);
  }
}

inline void finish_sums(const PanelSums& given) {
  const PanelSums sums = given;  // which no store can alias
  const Bounds bounds = bounds_of(sums.activation);
  const auto step = [&](int64_t row, int64_t column, int64_t lanes) HWY_ATTR {
    const int64_t at = row * sums.c_stride + column;
    IntVec sum = hn::Sub(bits_of(load_some(sums.c + at, lanes)), hn::LoadU(kI, sums.offsets + column));
    if (sums.row_sums != nullptr)
      sum = hn::Sub(sum, hn::Mul(hn::LoadU(kI, sums.zeros + column), hn::Set(kI, sums.row_sums[row])));
    if (sums.scales == nullptr) return store_some(from_bits(sum), sums.c + at, lanes);
    Vec result = hn::MulAdd(hn::ConvertTo(kD, sum), load(sums.scales + column), load(sums.shifts + column));
    if (sums.residual != nullptr) result = result + load_some(sums.residual + at, lanes);
    store_some(clamp(result, all(bounds.low), all(bounds.high)), sums.c + at, lanes);
  };
  for (int64_t row = 0; row < sums.rows; ++row) {
    int64_t column = 0;
    for (; column + kLanes <= sums.columns; column += kLanes) step(row, column, kLanes);
    if (column < sums.columns) step(row, column, sums.columns - column);
  }
  second_pass(sums.activation, {sums.c, sums.c, sums.columns, sums.rows, sums.c_stride});
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
