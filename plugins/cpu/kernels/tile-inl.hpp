// Part of kernels.cpp, once for each instruction set: the tiles of a product of reals.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// A tile's sums, one line of the panel and a word of A fill the 16 or 32 vector registers.
constexpr int kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr int64_t kPanelWidth = kTileVectors * kLanes;
constexpr int kMostHeight = 8;
constexpr int most_height(int64_t vectors) { return vectors == kTileVectors ? 6 : kMostHeight; }

HWY_INLINE void prefetch_to_second_level(const char* address) {
#if HWY_COMPILER_MSVC
  _mm_prefetch(address, _MM_HINT_T1);
#else
  __builtin_prefetch(address, 0, 2);
#endif
}

// AVX2's steps are volatile assembly, since GCC otherwise reorders them until sums spill.
struct FloatWords {
  static constexpr int64_t kLineBytes = kPanelWidth * 4;
  static HWY_INLINE Vec load_line(const std::byte* line, int vector) {
    return load(reinterpret_cast<const float*>(line) + vector * kLanes);
  }
  static HWY_INLINE Vec multiply_add(Vec a, Vec b, Vec sum) {
#if HWY_TARGET == HWY_AVX2 && HWY_COMPILER_GCC
    asm volatile("vfmadd231ps %2, %1, %0" : "+x"(sum.raw) : "x"(a.raw), "x"(b.raw));
    return sum;
#else
    return hn::MulAdd(a, b, sum);
#endif
  }
};

struct Tile {
  const float* const* rows;
  std::span<const Segment> segments;
  const std::byte* lines;
  const float* start;  // the sums begin as these: the bias, or what earlier slices left
  int64_t start_stride;
  float* c;
  int64_t c_stride;
  int64_t last_lanes = kLanes;
  const float* residual = nullptr;
  const Bounds* bounds = nullptr;  // NULL for no clamp
  uintptr_t ahead = 0;             // memory to fetch meanwhile, `ahead_step` bytes for each line
  uintptr_t ahead_step = 0;
  bool fetches_c = false;
};

template <int Vectors>
HWY_INLINE Vec load_column(const float* row, int vector, int64_t last_lanes) {
  return vector + 1 < Vectors ? load(row + vector * kLanes) : load_some(row + vector * kLanes, last_lanes);
}

template <int Height, int Vectors>
HWY_INLINE void fetch_rows(const float* row, int64_t stride) {
  HWY_UNROLL(8)
  for (int r = 0; r < Height; ++r) {
    HWY_UNROLL(4)
    for (int64_t i = 0; i < Vectors * kLanes; i += 16) hwy::Prefetch(row + r * stride + i);
  }
}

using TileFunction = void (*)(const Tile&);
using TileFunctions = std::array<TileFunction, size_t{kMostHeight} * kTileVectors>;

using Words = FloatWords;
#include "kernels/real_tile-inl.hpp"

// Multiplies `rows` rows, a tile at a time. `tile` describes the first, and `depth` is the length of its segments.
template <class Kind>
HWY_INLINE void multiply_rows(Tile tile, int64_t rows, int64_t columns, int64_t depth) {
  const TileFunctions& functions = tiles_for(Kind{});
  const int64_t vectors = (columns + kLanes - 1) / kLanes;
  const int64_t most = most_height(vectors);
  tile.last_lanes = columns - (vectors - 1) * kLanes;
  for (int64_t height = 0; rows > 0; rows -= height) {
    // A tile of one or two rows has too few sums to hide an FMA's latency, so the last two tiles share their rows.
    height = rows <= most ? rows : rows < 2 * most - 2 ? (rows + 1) / 2 : most;
    functions[static_cast<size_t>((vectors - 1) * kMostHeight + height - 1)](tile);
    tile.rows += height;
    tile.start += height * tile.start_stride;
    tile.c += height * tile.c_stride;
    if (tile.residual != nullptr) tile.residual += height * tile.c_stride;
    tile.ahead += tile.ahead_step * static_cast<uintptr_t>(depth);
  }
}

// The step at which the tiles of `rows` rows together fetch `bytes` for each line that they read.
inline uintptr_t fetching_step(int64_t bytes, int64_t rows, int64_t columns) {
  const int64_t most = most_height((columns + kLanes - 1) / kLanes);
  const int64_t tiles = (rows + most - 1) / most;
  return static_cast<uintptr_t>(std::min<int64_t>((bytes + tiles - 1) / tiles, 64));
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
