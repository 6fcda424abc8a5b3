// Part of kernels.cpp, once for each instruction set: to and from bytes and bf16.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

constexpr hn::Rebind<uint8_t, Floats> kBytes;

// `count` is at most kLanes.
HWY_INLINE IntVec load_bytes(const uint8_t* data, int64_t count) {
#if HWY_ARCH_X86 && HWY_TARGET == HWY_AVX3
  if (count == kLanes) return hn::PromoteTo(kI, hn::LoadU(kBytes, data));
  return {_mm512_maskz_cvtepu8_epi32(0xffff, _mm_maskz_loadu_epi8(first_lanes(count).raw, data))};
#else
  if (count == kLanes) return hn::PromoteTo(kI, hn::LoadU(kBytes, data));
  std::array<uint8_t, kLanes> lanes{};
  std::copy_n(data, count, lanes.begin());
  return hn::PromoteTo(kI, hn::LoadU(kBytes, lanes.data()));
#endif
}

// The lowest byte of each lane.
HWY_INLINE void store_bytes(IntVec value, uint8_t* data, int64_t count) {
#if HWY_ARCH_X86 && HWY_TARGET == HWY_AVX3
  _mm_mask_storeu_epi8(data, first_lanes(count).raw, _mm512_maskz_cvtepi32_epi8(0xffff, value.raw));
#else
#if HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
  const __m256i halves = _mm256_shuffle_epi8(value.raw, _mm256_set1_epi32(0x0c080400));
  const hn::Vec<decltype(kBytes)> bytes{
      _mm_unpacklo_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1))};
#else
  const auto bytes = hn::TruncateTo(kBytes, hn::BitCast(hn::RebindToUnsigned<Floats>(), value));
#endif
  if (count == kLanes) return hn::StoreU(bytes, kBytes, data);
  std::array<uint8_t, kLanes> lanes{};
  hn::StoreU(bytes, kBytes, lanes.data());
  for (int64_t i = 0; i < count; i = unforeseen(i + 1)) data[i] = lanes[static_cast<size_t>(i)];
#endif
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
// The sums of the products of two neighbouring bytes, in 16 bits. They saturate.
HWY_INLINE IntVec multiply_byte_pairs(IntVec unsigned_bytes, IntVec signed_bytes) {
#if HWY_TARGET == HWY_AVX2
  return {_mm256_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#elif HWY_TARGET <= HWY_AVX3
  return {_mm512_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#else
  return {_mm_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw)};
#endif
}

// The sum of each lane's two halves, times a factor.
HWY_INLINE IntVec join_halves(IntVec sums, int16_t factor) {
  const hn::Repartition<int16_t, Floats> d;
  IntVec unused = hn::Zero(kI);
  return hn::ReorderWidenMulAccumulate(kI, hn::BitCast(d, sums), hn::Set(d, factor), hn::Zero(kI), unused);
}
#endif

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

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
