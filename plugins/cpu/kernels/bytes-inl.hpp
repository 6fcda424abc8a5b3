// Part of kernels.cpp, once for each instruction set: products of bytes.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

struct ByteTile {
  const ByteProduct* product;
  const int8_t* lines;  // these four are of one panel
  const int32_t* spill_starts;
  int64_t vectors;
  const int32_t* starts;  // of each row's sums
  const uint8_t* const* rows;
  int32_t* sums;    // its rows are a panel's width apart
  uintptr_t ahead;  // memory to fetch meanwhile, `ahead_step` bytes for each line
  uintptr_t ahead_step;
};

// The loops of one way to multiply bytes.
struct ByteTiles {
  using Function = void (*)(const ByteTile&);
  struct OfHeight {
    std::array<Function, 4> sum;  // by the number of vectors
    Function add_spills;
  };

  std::array<OfHeight, 4> by_height;  // 1, 2, 4 and the most
  int64_t most_height;
  int64_t line_bytes;
  int32_t centre;  // what they take from each of A's bytes
};

// `tile` has its panel, and its place for `count` rows of sums.
HWY_INLINE void sum_rows(const ByteTiles& tiles, ByteTile tile, int64_t count, int64_t depth) {
  const bool has_spills = tile.spill_starts[0] != tile.spill_starts[tile.vectors];
  std::array<const uint8_t*, 6> repeated;  // NOLINT(*-member-init): written before it is read
  for (int64_t height = 0; count > 0; count -= height) {
    height = std::min(tiles.most_height, count);
    if (height == 3 || height == 5) {  // there are no such tiles, so the last row counts twice
      for (int64_t i = 0; i < 6; ++i) repeated[static_cast<size_t>(i)] = tile.rows[std::min(i, height - 1)];
      tile.rows = repeated.data();
    }
    const ByteTiles::OfHeight& loops = tiles.by_height[static_cast<size_t>(height == 1 ? 0 : (height + 1) / 2)];
    loops.sum[static_cast<size_t>(tile.vectors - 1)](tile);
    if (has_spills) loops.add_spills(tile);
    tile.rows += height;
    tile.sums += height * kPanelWidth;
    tile.ahead += tile.ahead_step * static_cast<uintptr_t>(depth);
  }
}

HWY_NOINLINE inline void multiply_bytes(const ByteProduct& product, const ByteTiles& tiles) {
  constexpr int64_t kRows = 2 * kTileRows;
  const int64_t rows = std::ssize(product.rows);
  const int64_t depth = std::ssize(product.runs) * product.run_words;
  HWY_ALIGN std::array<int32_t, kPanelWidth> starts;        // NOLINT(*-member-init): written before it is read
  HWY_ALIGN std::array<int32_t, kRows * kPanelWidth> sums;  // NOLINT(*-member-init)
  // Panels follow one another in memory, so the tiles together fetch the next.
  const int64_t tile_count = (rows + tiles.most_height - 1) / tiles.most_height;
  const auto step = static_cast<uintptr_t>(std::min<int64_t>((tiles.line_bytes + tile_count - 1) / tile_count, 64));
  ByteTile tile{.product = &product,
                .starts = starts.data(),
                .rows = product.rows.data(),
                .sums = sums.data(),
                .ahead_step = step};
  const auto begin_panel = [&](int64_t column) HWY_ATTR {
    tile.lines = product.lines + column / kPanelWidth * depth * tiles.line_bytes;
    tile.spill_starts = product.spill_starts + column / kLanes;
    tile.vectors = std::min<int64_t>((product.columns - column + kLanes - 1) / kLanes, kTileVectors);
    tile.ahead = reinterpret_cast<uintptr_t>(tile.lines + depth * tiles.line_bytes);
    HWY_UNROLL(4)
    for (int64_t i = 0; i < kPanelWidth; i += kLanes) {
      const IntVec excess =
          hn::Mul(hn::LoadU(kI, product.column_sums + column + i), hn::Set(kI, product.zero - tiles.centre));
      hn::Store(hn::Sub(hn::LoadU(kI, product.rescaling.biases + column + i), excess), kI, starts.data() + i);
    }
  };
  // One row's sums of many panels lie side by side, and are finished together.
  const int64_t width = rows == 1 ? kRows * kPanelWidth : kPanelWidth;
  for (int64_t first = 0; first < product.columns; first += width) {
    const int64_t columns = std::min(width, product.columns - first);
    const Rescaling how = product.rescaling.from(0, first);
    if (rows == 1) {
      for (int64_t column = 0; column < columns; column += kPanelWidth) {
        begin_panel(first + column);
        tile.sums = sums.data() + column;
        tiles.by_height[0].sum[static_cast<size_t>(tile.vectors - 1)](tile);
        if (tile.spill_starts[0] != tile.spill_starts[tile.vectors]) tiles.by_height[0].add_spills(tile);
      }
      finish_sums(sums.data(), 0, {1, columns}, how);
      continue;
    }
    begin_panel(first);
    for (int64_t top = 0; top < rows; top += kRows) {
      const int64_t count = std::min(kRows, rows - top);
      tile.rows = product.rows.data() + top;
      sum_rows(tiles, tile, count, depth);
      tile.ahead += step * static_cast<uintptr_t>(depth * (kRows / tiles.most_height));
      finish_sums(sums.data(), top, {count, columns}, how);
    }
  }
}

template <const ByteTiles& Tiles>
void multiply_bytes_with(const ByteProduct& product) {
  multiply_bytes(product, Tiles);
}

// GCC copies a sum at every step of a loop, unless it is kept in lanes of its own size.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3 && HWY_COMPILER_GCC_ACTUAL
struct Sum {
  using Lanes = int32_t __attribute__((vector_size(4 * kLanes)));
  Lanes raw;
};
HWY_INLINE Sum to_sum(IntVec x) { return {reinterpret_cast<Sum::Lanes>(x.raw)}; }
HWY_INLINE IntVec from_sum(Sum x) { return {reinterpret_cast<decltype(IntVec::raw)>(x.raw)}; }
#else
using Sum = IntVec;
HWY_INLINE Sum to_sum(IntVec x) { return x; }
HWY_INLINE IntVec from_sum(Sum x) { return x; }
#endif

// Each kind of word says how weights and a word of A are loaded, and how they are multiplied and added.
struct FourBytes {
  static constexpr int64_t kPerWord = 4;
  static constexpr int kHeight = 6;
  static constexpr int64_t kSummedWords = 0;
  static constexpr int32_t kCentre = 0;

  static HWY_INLINE IntVec load_weights(const int8_t* weights) {
    return hn::LoadU(kI, reinterpret_cast<const int32_t*>(weights));
  }
  static HWY_INLINE IntVec load_word(const uint8_t* word) { return hn::Set(kI, sdk::load<int32_t>(word, 0)); }
};

// For the words whose kSummedWords is 2.
template <class Kind, int Height, int Vectors>
HWY_INLINE void add_two_lines(const uint8_t* const* a, int64_t k, const int8_t* line, Sum (&sums)[Height][Vectors]) {
  if constexpr (Kind::kSummedWords == 2) {
    HWY_UNROLL(8)
    for (int r = 0; r < Height; ++r) {
      const IntVec first = Kind::load_word(a[r] + k);
      const IntVec second = Kind::load_word(a[r] + k + 4);
      HWY_UNROLL(4)
      for (int v = 0; v < Vectors; ++v) {
        const IntVec both = Kind::multiply_two(first, second, line + 4 * kLanes * v);
        sums[r][v] = in_order(to_sum(hn::Add(from_sum(sums[r][v]), both)));
      }
    }
  }
}

// A's bytes have been widened, and the weights are as they are loaded. Every processor can do this.
namespace widened {
struct Words : FourBytes {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  using Element = int16_t;
  static HWY_INLINE IntVec multiply_add(IntVec a, IntVec b, IntVec sum) {
    const hn::Repartition<Element, Floats> d;
    IntVec unused = hn::Zero(kI);
    return hn::ReorderWidenMulAccumulate(kI, hn::BitCast(d, a), hn::BitCast(d, b), sum, unused);
  }
#else
  using Element = int32_t;
  static HWY_INLINE IntVec multiply_add(IntVec a, IntVec b, IntVec sum) { return hn::Add(hn::Mul(a, b), sum); }
#endif
  static constexpr int64_t kPerWord = 4 / sizeof(Element);
  static HWY_INLINE IntVec load_weights(const int8_t* weights) {
    const hn::Repartition<Element, Floats> d;
    return hn::BitCast(kI, hn::PromoteTo(d, hn::LoadU(hn::Rebind<int8_t, decltype(d)>(), weights)));
  }
};
#include "kernels/byte_tile-inl.hpp"

inline void widen_bytes(const uint8_t* x, int64_t count, void* words) {
  const hn::Repartition<Words::Element, Floats> d;
  constexpr auto kStep = static_cast<int64_t>(hn::MaxLanes(d));
  auto* y = static_cast<Words::Element*>(words);
  int64_t i = 0;
  for (; i + kStep <= count; i += kStep)
    hn::StoreU(hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, decltype(d)>(), x + i)), d, y + i);
  std::copy(x + i, x + count, y + i);
}

}  // namespace widened

constexpr ByteMultiplier kWidenedMultiplier{multiply_bytes_with<widened::kByteTiles>, widened::Words::kPerWord};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
// x86 can add the products of two neighbouring bytes, but only within 16 bits.
namespace pairs {
struct Words : FourBytes {
  static constexpr int kHeight = HWY_TARGET == HWY_AVX3 ? 6 : 4;
  static HWY_INLINE IntVec multiply_add(IntVec a, IntVec b, IntVec sum) {
    return hn::Add(sum, join_halves(multiply_byte_pairs(a, b), 1));
  }
};
#include "kernels/byte_tile-inl.hpp"
}  // namespace pairs

// Weights that share one scale are mostly so small that two such pairs fit.
namespace quads {
struct Words : pairs::Words {
  static constexpr int kHeight = 4;
  static constexpr int64_t kSummedWords = 2;
  static HWY_INLINE IntVec multiply_two(IntVec first, IntVec second, const int8_t* weights) {
    const hn::Repartition<int16_t, Floats> d;
    const auto halves = hn::Add(hn::BitCast(d, multiply_byte_pairs(first, load_weights(weights))),
                                hn::BitCast(d, multiply_byte_pairs(second, load_weights(weights + 4 * kPanelWidth))));
    return join_halves(hn::BitCast(kI, halves), 1);
  }
};
#include "kernels/byte_tile-inl.hpp"
}  // namespace quads

constexpr std::array kByteMultipliers{ByteMultiplier{multiply_bytes_with<quads::kByteTiles>, 4, 2, 0.1},
                                      ByteMultiplier{multiply_bytes_with<pairs::kByteTiles>, 4, 1, 0.2},
                                      kWidenedMultiplier};
#else
constexpr std::array<ByteMultiplier, 3> kByteMultipliers{kWidenedMultiplier};
#endif

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
