// Part of kernels.cpp, once for each instruction set: to and from f16 and bf16.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Highway's own conversions lose infinities where the processor has no instruction.
constexpr bool kConvertsF16 = HWY_ARCH_X86 != 0 && HWY_TARGET <= HWY_AVX2;

template <bool IsBf16>
HWY_INLINE Vec load_halves(const std::byte* data) {
  const hn::Rebind<uint16_t, Floats> halves;
  const auto given = hn::LoadU(halves, reinterpret_cast<const uint16_t*>(data));
  if constexpr (!IsBf16 && kConvertsF16)
    return hn::PromoteTo(kD, hn::BitCast(hn::Rebind<hwy::float16_t, Floats>(), given));
  const IntVec bits = hn::PromoteTo(kI, given);
  if constexpr (IsBf16) return from_bits(hn::ShiftLeft<16>(bits));
  const IntVec magnitude = hn::And(bits, hn::Set(kI, 0x7fff));
  const IntVec bias =
      hn::IfThenElse(hn::Gt(magnitude, hn::Set(kI, 0x7bff)), hn::Set(kI, 0x70000000), hn::Set(kI, 0x38000000));
  const IntVec small = bits_of(hn::ConvertTo(kD, magnitude) * all(0x1p-24F));
  const IntVec word =
      hn::IfThenElse(hn::Lt(magnitude, hn::Set(kI, 0x400)), small, hn::Add(hn::ShiftLeft<13>(magnitude), bias));
  return from_bits(hn::Or(word, hn::ShiftLeft<16>(hn::Xor(bits, magnitude))));
}

template <bool IsBf16>
void widen_as(const std::byte* x, float* y, int64_t count) {
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) store(load_halves<IsBf16>(x + 2 * i), y + i);
  if (i == count) return;
  std::array<std::byte, 2 * kLanes> rest{};
  std::copy_n(x + 2 * i, 2 * (count - i), rest.begin());
  store_some(load_halves<IsBf16>(rest.data()), y + i, count - i);
}

inline void widen(const void* x, bool is_bf16, float* y, int64_t count) {
  (is_bf16 ? widen_as<true> : widen_as<false>)(static_cast<const std::byte*>(x), y, count);
}

inline void narrow(const float* x, bool is_bf16, void* y, int64_t count) {
  auto* halves = static_cast<uint16_t*>(y);
  int64_t i = 0;
  for (; kConvertsF16 && !is_bf16 && i + kLanes <= count; i += kLanes) {
    const hn::Rebind<uint16_t, Floats> d;
    hn::StoreU(hn::BitCast(d, hn::DemoteTo(hn::Rebind<hwy::float16_t, Floats>(), load(x + i))), d, halves + i);
  }
  for (; i < count; ++i) {
    const uint16_t bits = is_bf16 ? sdk::BF16::from(x[i]).bits : sdk::F16::from(x[i]).bits;
    std::memcpy(halves + i, &bits, sizeof(bits));
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
