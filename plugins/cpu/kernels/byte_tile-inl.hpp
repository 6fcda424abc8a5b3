// Part of kernels.cpp, once for each way to multiply bytes: the innermost loops. It goes inside a namespace that has
// `Words`, and the instructions that those need.

HWY_INLINE Sum add_products(IntVec a, IntVec b, Sum sum) {
  return in_order(to_sum(Words::multiply_add(a, b, from_sum(sum))));
}

template <int Height, int Vectors>
HWY_NOINLINE void sum_tile(const ByteTile& tile) {
  constexpr int64_t kVectorBytes = kLanes * Words::kPerWord;
  constexpr int64_t kLineBytes = kTileVectors * kVectorBytes;
  Sum sums[Height][Vectors];
  HWY_UNROLL(8)
  for (int r = 0; r < Height; ++r) {
    HWY_UNROLL(4)
    for (int v = 0; v < Vectors; ++v) sums[r][v] = to_sum(hn::Load(kI, tile.starts + v * kLanes));
  }
  const int8_t* line = tile.lines;
  const int64_t length = 4 * tile.product->run_words;
  uintptr_t ahead = tile.ahead;
  const uintptr_t ahead_step = tile.ahead_step;
  for (const int64_t run : tile.product->runs) {
    if (run == kSkippedRun) {
      line += length / 4 * kLineBytes;
      continue;
    }
    const uint8_t* a[Height];
    HWY_UNROLL(8)
    for (int r = 0; r < Height; ++r) a[r] = tile.rows[r] + run + length;
    int64_t k = -length;
    for (; Words::kSummedWords == 2 && k <= -8; k += 8, line += 2 * kLineBytes, ahead += 2 * ahead_step) {
      prefetch_to_second_level(reinterpret_cast<const char*>(ahead));
      prefetch_to_second_level(reinterpret_cast<const char*>(ahead + ahead_step));
      add_two_lines<Words>(a, k, line, sums);
    }
    for (; k != 0; k += 4, line += kLineBytes, ahead += ahead_step) {
      prefetch_to_second_level(reinterpret_cast<const char*>(ahead));
      IntVec b[Vectors];
      HWY_UNROLL(4)
      for (int v = 0; v < Vectors; ++v) b[v] = Words::load_weights(line + v * kVectorBytes);
      HWY_UNROLL(8)
      for (int r = 0; r < Height; ++r) {
        const IntVec word = Words::load_word(a[r] + k);
        HWY_UNROLL(4)
        for (int v = 0; v < Vectors; ++v) sums[r][v] = add_products(word, b[v], sums[r][v]);
      }
    }
  }
  int32_t* to = tile.sums;
  HWY_UNROLL(8)
  for (int r = 0; r < Height; ++r) {
    HWY_UNROLL(4)
    for (int v = 0; v < Vectors; ++v) hn::Store(from_sum(sums[r][v]), kI, to + r * kPanelWidth + v * kLanes);
  }
}

template <int Height>
HWY_NOINLINE void add_spills(const ByteTile& tile) {
  const ByteProduct& product = *tile.product;
  const uint8_t* rows[Height];
  std::copy_n(tile.rows, Height, rows);
  for (int64_t v = 0; v < tile.vectors; ++v) {
    const int64_t end = tile.spill_starts[v + 1];
    if (tile.spill_starts[v] == end) continue;
    int32_t* to = tile.sums + v * kLanes;
    Sum sums[Height];
    HWY_UNROLL(8)
    for (int r = 0; r < Height; ++r) sums[r] = to_sum(hn::Load(kI, to + r * kPanelWidth));
    for (int64_t i = tile.spill_starts[v]; i < end; ++i) {
      const int64_t run = product.runs[product.spills[i].run];
      if (run == kSkippedRun) continue;
      const int64_t offset = run + 4 * int64_t{product.spills[i].word};
      const IntVec b = Words::load_weights(product.spilled + i * kLanes * Words::kPerWord);
      HWY_UNROLL(8)
      for (int r = 0; r < Height; ++r) sums[r] = add_products(Words::load_word(rows[r] + offset), b, sums[r]);
    }
    HWY_UNROLL(8)
    for (int r = 0; r < Height; ++r) hn::Store(from_sum(sums[r]), kI, to + r * kPanelWidth);
  }
}

template <int Height>
constexpr ByteTiles::OfHeight kOfHeight{{sum_tile<Height, 1>, sum_tile<Height, 2>,
                                         sum_tile<Height, std::min(3, kTileVectors)>, sum_tile<Height, kTileVectors>},
                                        add_spills<Height>};

constexpr ByteTiles kByteTiles{{kOfHeight<1>, kOfHeight<2>, kOfHeight<4>, kOfHeight<Words::kHeight>},
                               Words::kHeight,
                               kPanelWidth* Words::kPerWord,
                               Words::kCentre};
