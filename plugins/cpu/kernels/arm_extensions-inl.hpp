// Part of kernels.cpp on arm64: dot products and matrix products of bytes. Highway has no target for just these, so
// each has a namespace that is compiled with it, and the rest of a table is shared.

#if HWY_COMPILER_GCC_ACTUAL
HWY_PUSH_ATTRIBUTES("arch=armv8.2-a+dotprod")
#else
HWY_PUSH_ATTRIBUTES("dotprod")
#endif
namespace tenon::cpu::HWY_NAMESPACE::dot {

// Both factors have to be signed, so 128 is taken from A's.
struct Words : FourBytes {
  static constexpr int32_t kCentre = 128;
  static HWY_INLINE IntVec load_word(const uint8_t* word) {
    return IntVec(vreinterpretq_s32_u32(vdupq_n_u32(sdk::load<uint32_t>(word, 0) ^ 0x80808080U)));
  }
  static HWY_INLINE IntVec multiply_add(IntVec a, IntVec b, IntVec sum) {
    return IntVec(vdotq_s32(sum.raw, vreinterpretq_s8_s32(a.raw), vreinterpretq_s8_s32(b.raw)));
  }
};
#include "kernels/byte_tile-inl.hpp"

}  // namespace tenon::cpu::HWY_NAMESPACE::dot
HWY_POP_ATTRIBUTES

#if HWY_COMPILER_GCC_ACTUAL
HWY_PUSH_ATTRIBUTES("arch=armv8.2-a+i8mm")
#else
HWY_PUSH_ATTRIBUTES("i8mm")
#endif
namespace tenon::cpu::HWY_NAMESPACE::i8mm {

struct Words : FourBytes {
  static HWY_INLINE IntVec multiply_add(IntVec a, IntVec b, IntVec sum) {
    return IntVec(vusdotq_s32(sum.raw, vreinterpretq_u8_s32(a.raw), vreinterpretq_s8_s32(b.raw)));
  }
};
#include "kernels/byte_tile-inl.hpp"

// One instruction multiplies two words of two rows by two columns. With one word, the second of each is zero.
template <int Pairs, int Vectors, size_t WordCount>
HWY_INLINE void multiply_pairs(const uint8_t* const* rows, int64_t offset, const int8_t* line,
                               int32x4_t (&sums)[Pairs][2 * Vectors]) {
  uint8x16_t a[Pairs];
  HWY_UNROLL(4)
  for (int p = 0; p < Pairs; ++p) {
    uint64_t upper = 0;
    uint64_t lower = 0;
    std::memcpy(&upper, rows[2 * p] + offset, 4 * WordCount);
    std::memcpy(&lower, rows[2 * p + 1] + offset, 4 * WordCount);
    a[p] = vcombine_u8(vcreate_u8(upper), vcreate_u8(lower));
  }
  HWY_UNROLL(4)
  for (int v = 0; v < Vectors; ++v) {
    const int32x4_t first = Words::load_weights(line + 16 * v).raw;
    const int32x4_t second = WordCount == 2 ? Words::load_weights(line + 4 * kPanelWidth + 16 * v).raw : first;
    const int8x16_t left = vreinterpretq_s8_s32(vzip1q_s32(first, second));
    const int8x16_t right = vreinterpretq_s8_s32(vzip2q_s32(first, second));
    HWY_UNROLL(4)
    for (int p = 0; p < Pairs; ++p) {
      sums[p][2 * v] = vusmmlaq_s32(sums[p][2 * v], a[p], left);
      sums[p][2 * v + 1] = vusmmlaq_s32(sums[p][2 * v + 1], a[p], right);
    }
  }
}

template <int Pairs, int Vectors>
HWY_NOINLINE void sum_matrix_tile(const ByteTile& tile) {
  int32x4_t sums[Pairs][2 * Vectors];
  HWY_UNROLL(24)
  for (int i = 0; i < Pairs * 2 * Vectors; ++i) sums[i % Pairs][i / Pairs] = vdupq_n_s32(0);
  const int8_t* line = tile.lines;
  const int64_t words = tile.product->run_words;
  for (const int64_t run : tile.product->runs) {
    if (run == kSkippedRun) {
      line += words * 4 * kPanelWidth;
      continue;
    }
    int64_t k = 0;
    for (; k + 2 <= words; k += 2, line += 8 * kPanelWidth)
      multiply_pairs<Pairs, Vectors, 2>(tile.rows, run + 4 * k, line, sums);
    for (; k < words; ++k, line += 4 * kPanelWidth)
      multiply_pairs<Pairs, Vectors, 1>(tile.rows, run + 4 * k, line, sums);
  }
  HWY_UNROLL(12)
  for (int i = 0; i < Pairs * Vectors; ++i) {
    const int32x4_t left = sums[i / Vectors][i % Vectors * 2];
    const int32x4_t right = sums[i / Vectors][i % Vectors * 2 + 1];
    int32_t* to = tile.sums + i / Vectors * 2 * kPanelWidth + i % Vectors * kLanes;
    const int32x4_t start = vld1q_s32(tile.starts + i % Vectors * kLanes);
    vst1q_s32(to, vaddq_s32(start, vcombine_s32(vget_low_s32(left), vget_low_s32(right))));
    vst1q_s32(to + kPanelWidth, vaddq_s32(start, vcombine_s32(vget_high_s32(left), vget_high_s32(right))));
  }
}

template <int Pairs>
constexpr ByteTiles::OfHeight kOfPairs{
    {sum_matrix_tile<Pairs, 1>, sum_matrix_tile<Pairs, 2>, sum_matrix_tile<Pairs, 3>, sum_matrix_tile<Pairs, 4>},
    add_spills<2 * Pairs>};

constexpr ByteTiles kMatrixTiles{
    {kByteTiles.by_height[0], kOfPairs<1>, kOfPairs<2>, kOfPairs<3>}, 6, kByteTiles.line_bytes, 0};

}  // namespace tenon::cpu::HWY_NAMESPACE::i8mm
HWY_POP_ATTRIBUTES

namespace tenon::cpu::HWY_NAMESPACE {

inline void add_extended_tables(const Kernels& plain, std::vector<Kernels>& tables) {
  const Extensions has = find_extensions();
  const auto add = [&](const char* isa, void (*multiply)(const ByteProduct&)) {
    Kernels& table = tables.emplace_back(plain);
    table.isa = isa;
    table.byte_multipliers = {ByteMultiplier{multiply, 4}};
  };
  if (has.i8mm) add("neoni8mm", multiply_bytes_with<i8mm::kMatrixTiles>);
  if (has.dotprod) add("neondot", multiply_bytes_with<dot::kByteTiles>);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
