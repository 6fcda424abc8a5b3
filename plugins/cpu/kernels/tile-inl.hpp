// Part of kernels.cpp, once for each instruction set: the innermost loop of every product.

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

// Each kind of word says how a vector of B is loaded, and how it is multiplied and added. Sums of integers travel as
// the bits of floats. AVX2's steps are volatile assembly, since GCC otherwise reorders them until sums spill.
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

// Bytes are widened before they are multiplied, since the instruction that takes them as they are can saturate.
struct WidenedWords {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  using Element = int16_t;
  static HWY_INLINE Vec multiply_add(Vec a, Vec b, Vec sum) {
#if HWY_TARGET == HWY_AVX2 && HWY_COMPILER_GCC
    Vec pairs;
    asm volatile("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+x"(sum.raw), "=&x"(pairs.raw) : "x"(a.raw), "x"(b.raw));
    return sum;
#else
    const hn::Repartition<Element, Floats> d;
    IntVec unused = hn::Zero(kI);
    return from_bits(hn::ReorderWidenMulAccumulate(kI, hn::BitCast(d, a), hn::BitCast(d, b), bits_of(sum), unused));
#endif
  }
#else
  using Element = int32_t;
  static HWY_INLINE Vec multiply_add(Vec a, Vec b, Vec sum) {
    return from_bits(hn::Add(hn::Mul(bits_of(a), bits_of(b)), bits_of(sum)));
  }
#endif
  static constexpr int64_t kPerWord = 4 / sizeof(Element);
  static constexpr int64_t kLineBytes = kPanelWidth * kPerWord;
  static HWY_INLINE Vec load_line(const std::byte* line, int vector) {
    const hn::Repartition<Element, Floats> d;
    const int8_t* bytes = reinterpret_cast<const int8_t*>(line) + vector * kLanes * kPerWord;
    return hn::BitCast(kD, hn::PromoteTo(d, hn::LoadU(hn::Rebind<int8_t, decltype(d)>(), bytes)));
  }
};

// Highway has no target for just these instructions. As assembly they need none, and the rest of a table is shared.
#undef TENON_HAS_DOT_PRODUCTS
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && HWY_COMPILER_GCC
#define TENON_HAS_DOT_PRODUCTS
struct VnniWords : FloatWords {
  static HWY_INLINE Vec multiply_add(Vec a, Vec b, Vec sum) {
#if HWY_TARGET == HWY_AVX2
    asm volatile("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(a.raw), "x"(b.raw));
#else
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
#endif
    return sum;
  }
};

#if HWY_TARGET == HWY_AVX3
struct Bf16Words : FloatWords {
  static HWY_INLINE Vec multiply_add(Vec a, Vec b, Vec sum) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
  }
};
#endif
#endif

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

template <class Words, int Height, int Vectors>
HWY_INLINE void multiply_line(const float* const* a, int64_t k, const std::byte* line, Vec (&sums)[Height][Vectors]) {
  Vec b[Vectors];
  HWY_UNROLL(4)
  for (int v = 0; v < Vectors; ++v) b[v] = Words::load_line(line, v);
  HWY_UNROLL(8)
  for (int r = 0; r < Height; ++r) {
    const Vec word = all(a[r][k]);
    HWY_UNROLL(4)
    for (int v = 0; v < Vectors; ++v) sums[r][v] = Words::multiply_add(word, b[v], sums[r][v]);
  }
}

template <class Words, int Height, int Vectors>
HWY_NOINLINE void multiply_tile(const Tile& tile) {
  Vec sums[Height][Vectors];
  HWY_UNROLL(8)
  for (int r = 0; r < Height; ++r) {
    HWY_UNROLL(4)
    for (int v = 0; v < Vectors; ++v)
      sums[r][v] = load_column<Vectors>(tile.start + r * tile.start_stride, v, tile.last_lanes);
  }

  // These are wanted at the end, and are too far apart for the processor to foresee.
  if (tile.fetches_c) fetch_rows<Height, Vectors>(tile.c, tile.c_stride);
  if (tile.residual != nullptr) fetch_rows<Height, Vectors>(tile.residual, tile.c_stride);

  const std::byte* line = tile.lines;
  uintptr_t ahead = tile.ahead;
  const uintptr_t ahead_step = tile.ahead_step;
  for (const Segment& segment : tile.segments) {
    const float* a[Height];
    HWY_UNROLL(8)
    for (int r = 0; r < Height; ++r) a[r] = tile.rows[r] + segment.offset + segment.length;
    int64_t k = -segment.length;
    // With narrow panels, counting and fetching would be a fifth of the instructions.
    if constexpr (HWY_TARGET == HWY_AVX2 && Height >= 4) {
      for (; k <= -4; k += 4, line += 4 * Words::kLineBytes, ahead += 4 * ahead_step) {
        prefetch_to_second_level(reinterpret_cast<const char*>(ahead));
        HWY_UNROLL(4)
        for (int i = 0; i < 4; ++i) multiply_line<Words>(a, k + i, line + i * Words::kLineBytes, sums);
      }
    }
    for (; k != 0; ++k, line += Words::kLineBytes, ahead += ahead_step) {
      prefetch_to_second_level(reinterpret_cast<const char*>(ahead));
      multiply_line<Words>(a, k, line, sums);
    }
  }

  const Tile end = tile;  // a store could alias the original, for all that the compiler knows
  const Bounds bounds = end.bounds != nullptr ? *end.bounds : Bounds{};
  HWY_UNROLL(8)
  for (int r = 0; r < Height; ++r) {
    if (end.residual != nullptr) {
      HWY_UNROLL(4)
      for (int v = 0; v < Vectors; ++v)
        sums[r][v] = hn::Add(sums[r][v], load_column<Vectors>(end.residual + r * end.c_stride, v, end.last_lanes));
    }
    if (end.bounds != nullptr) {
      HWY_UNROLL(4)
      for (int v = 0; v < Vectors; ++v) sums[r][v] = clamp(sums[r][v], all(bounds.low), all(bounds.high));
    }
    float* row = end.c + r * end.c_stride;
    HWY_UNROLL(4)
    for (int v = 0; v + 1 < Vectors; ++v) store(sums[r][v], row + v * kLanes);
    store_some(sums[r][Vectors - 1], row + (Vectors - 1) * kLanes, end.last_lanes);
  }
}

using TileFunction = void (*)(const Tile&);

template <class Words, int... Index>
constexpr std::array<TileFunction, sizeof...(Index)> tile_functions(std::integer_sequence<int, Index...> /*indexes*/) {
  return {multiply_tile<Words, std::min(Index % kMostHeight + 1, most_height(Index / kMostHeight + 1)),
                        Index / kMostHeight + 1>...};
}

// Multiplies `rows` rows, a tile at a time. `tile` describes the first, and `depth` is the length of its segments.
template <class Words>
HWY_INLINE void multiply_rows(Tile tile, int64_t rows, int64_t columns, int64_t depth) {
  static constexpr auto kFunctions =
      tile_functions<Words>(std::make_integer_sequence<int, kMostHeight * kTileVectors>());
  const int64_t vectors = (columns + kLanes - 1) / kLanes;
  const int64_t most = most_height(vectors);
  tile.last_lanes = columns - (vectors - 1) * kLanes;
  for (int64_t height = 0; rows > 0; rows -= height) {
    // A tile of one or two rows has too few sums to hide an FMA's latency, so the last two tiles share their rows.
    height = rows <= most ? rows : rows < 2 * most - 2 ? (rows + 1) / 2 : most;
    kFunctions[static_cast<size_t>((vectors - 1) * kMostHeight + height - 1)](tile);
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
