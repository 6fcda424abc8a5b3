// Part of kernels.cpp, once for each instruction set: VNNI, bf16 and VBMI. Highway has no target for just these, so
// each has a namespace that is compiled with it, and the rest of a table is shared.

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
#if HWY_TARGET == HWY_AVX2
HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",avxvnni")
#else
HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",avx512vnni")
#endif
namespace tenon::cpu::HWY_NAMESPACE::vnni {

struct Words : FourBytes {
  static HWY_INLINE IntVec multiply_add(IntVec a, IntVec b, IntVec sum) {
#if HWY_TARGET == HWY_AVX2
    return {_mm256_dpbusd_avx_epi32(sum.raw, a.raw, b.raw)};
#else
    return {_mm512_dpbusd_epi32(sum.raw, a.raw, b.raw)};
#endif
  }
};
#include "kernels/byte_tile-inl.hpp"

}  // namespace tenon::cpu::HWY_NAMESPACE::vnni
HWY_POP_ATTRIBUTES

#if HWY_TARGET == HWY_AVX3
HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",avx512bf16")
namespace tenon::cpu::HWY_NAMESPACE::bf16 {

struct Words : FloatWords {
  static HWY_INLINE Vec multiply_add(Vec a, Vec b, Vec sum) {
#if defined(__clang__) && __clang_major__ < 18  // Clang 16 crashes on a broadcast that is cast to bf16
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
#else
    __m512bh left;
    __m512bh right;
    std::memcpy(&left, &a.raw, sizeof(left));
    std::memcpy(&right, &b.raw, sizeof(right));
    return {_mm512_dpbf16_ps(sum.raw, left, right)};
#endif
  }
};
#include "kernels/real_tile-inl.hpp"

}  // namespace tenon::cpu::HWY_NAMESPACE::bf16
HWY_POP_ATTRIBUTES

HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",avx512vbmi")
namespace tenon::cpu::HWY_NAMESPACE::vbmi {

inline void look_up(const ByteTable& table, const uint8_t* x, uint8_t* y, int64_t count) {
  const __m512i quarters[4]{_mm512_loadu_si512(table.data()), _mm512_loadu_si512(&table[64]),
                            _mm512_loadu_si512(&table[128]), _mm512_loadu_si512(&table[192])};
  for (int64_t i = 0; i < count; i += 64) {
    const __mmask64 lanes = count - i >= 64 ? ~uint64_t{0} : (uint64_t{1} << (count - i)) - 1;
    const __m512i codes = _mm512_maskz_loadu_epi8(lanes, x + i);
    const __m512i low = _mm512_permutex2var_epi8(quarters[0], codes, quarters[1]);
    const __m512i high = _mm512_permutex2var_epi8(quarters[2], codes, quarters[3]);
    _mm512_mask_storeu_epi8(y + i, lanes, _mm512_mask_blend_epi8(_mm512_movepi8_mask(codes), low, high));
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE::vbmi
HWY_POP_ATTRIBUTES
#endif

namespace tenon::cpu::HWY_NAMESPACE {

inline void add_extended_tables(const Kernels& plain, std::vector<Kernels>& tables) {
  const Extensions has = find_extensions();
  if (!(HWY_TARGET == HWY_AVX3 ? has.avx512_vnni : has.avx_vnni)) return;
  Kernels& table = tables.emplace_back(plain);
  table.isa = HWY_TARGET == HWY_AVX3 ? "avx512vnni" : "avx2vnni";
  table.byte_multipliers = {ByteMultiplier{multiply_bytes_with<vnni::kByteTiles>, 4}};
#if HWY_TARGET == HWY_AVX3
  if (has.avx512_bf16) table.multiply_bf16 = multiply_panel<bf16::Words>;
  if (has.avx512_vbmi) table.look_up = vbmi::look_up;
#endif
}

}  // namespace tenon::cpu::HWY_NAMESPACE
#else
namespace tenon::cpu::HWY_NAMESPACE {
inline void add_extended_tables(const Kernels& /*plain*/, std::vector<Kernels>& /*tables*/) {}
}  // namespace tenon::cpu::HWY_NAMESPACE
#endif
