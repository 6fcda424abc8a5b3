// Part of kernels.cpp, once for each instruction set: the vector type, and partial loads and stores.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vec = hn::Vec<Floats>;
using Integers = hn::RebindToSigned<Floats>;
using IntVec = hn::Vec<Integers>;
constexpr Floats kD;
constexpr Integers kI;
constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(kD));
constexpr float kInfinity = std::numeric_limits<float>::infinity();

HWY_INLINE Vec all(float value) { return hn::Set(kD, value); }
HWY_INLINE Vec load(const float* data) { return hn::LoadU(kD, data); }
HWY_INLINE void store(Vec value, float* data) { hn::StoreU(value, kD, data); }
HWY_INLINE float sum_of(Vec value) { return hn::GetLane(hn::SumOfLanes(kD, value)); }

HWY_INLINE IntVec bits_of(Vec value) { return hn::BitCast(kI, value); }
HWY_INLINE Vec from_bits(IntVec bits) { return hn::BitCast(kD, bits); }

// GCC reorders the steps of an unrolled loop until their values spill. It leaves these where they are.
template <class V>
HWY_INLINE V in_order(V vector) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3 && HWY_COMPILER_GCC_ACTUAL
  asm volatile("" : "+v"(vector.raw));
#endif
  return vector;
}

// Keeps the compiler from working out all the offsets of an unrolled loop beforehand, for which it has no registers.
HWY_INLINE int64_t unforeseen(int64_t offset) {
#if HWY_COMPILER_GCC
  asm volatile("" : "+r"(offset));
#endif
  return offset;
}

// `count` is at most kLanes. Without masked accesses these use a copy.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
HWY_INLINE hn::Mask<Floats> first_lanes(int64_t count) {
#if HWY_TARGET == HWY_AVX3
  return {static_cast<__mmask16>((1U << count) - 1)};  // FirstN has a branch
#else
  return hn::FirstN(kD, static_cast<size_t>(count));
#endif
}

HWY_INLINE Vec load_some(const float* data, int64_t count) {
  if (HWY_TARGET == HWY_AVX2 && count == kLanes) return load(data);
  return hn::MaskedLoad(first_lanes(count), kD, data);
}

HWY_INLINE Vec load_some(const float* data, int64_t count, float rest) {
  return hn::IfThenElse(first_lanes(count), load_some(data, count), all(rest));
}

HWY_INLINE void store_some(Vec value, float* data, int64_t count) {
  if (HWY_TARGET == HWY_AVX2 && count == kLanes) return store(value, data);
  hn::BlendedStore(value, first_lanes(count), kD, data);
}
#else
HWY_NOINLINE inline void copy_lanes(const float* from, int64_t count, float* to) { std::copy_n(from, count, to); }

HWY_INLINE Vec load_some(const float* data, int64_t count, float rest = 0) {
  if (kLanes == 1 || count == kLanes) return load(data);
  std::array<float, kLanes> lanes{};
  lanes.fill(rest);
  copy_lanes(data, count, lanes.data());
  return load(lanes.data());
}

HWY_INLINE void store_some(Vec value, float* data, int64_t count) {
  if (kLanes == 1 || count == kLanes) return store(value, data);
  std::array<float, kLanes> lanes{};
  store(value, lanes.data());
  copy_lanes(lanes.data(), count, data);
}
#endif

// These give NaN if either argument is NaN.
HWY_INLINE Vec maximum(Vec a, Vec b) { return hn::IfThenElse(hn::Or(hn::Gt(b, a), hn::IsNaN(b)), b, a); }
HWY_INLINE Vec minimum(Vec a, Vec b) { return hn::IfThenElse(hn::Or(hn::Lt(b, a), hn::IsNaN(b)), b, a); }

// Unlike Min and Max, this keeps a NaN on every processor.
HWY_INLINE Vec clamp(Vec x, Vec low, Vec high) {
  // x86 gives the second argument if either is NaN.
  if constexpr (HWY_ARCH_X86 != 0 && HWY_TARGET <= HWY_SSSE3) return hn::Min(high, hn::Max(low, x));
  x = hn::IfThenElse(hn::Lt(x, low), low, x);
  return hn::IfThenElse(hn::Gt(x, high), high, x);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
