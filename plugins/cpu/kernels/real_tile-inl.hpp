// Part of kernels.cpp, once for each way to multiply reals: the innermost loop. It goes inside a namespace that has
// `Words`, and the instructions that those need.

template <int Height, int Vectors>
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

template <int Height, int Vectors>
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
        for (int i = 0; i < 4; ++i) multiply_line(a, k + i, line + i * Words::kLineBytes, sums);
      }
    }
    for (; k != 0; ++k, line += Words::kLineBytes, ahead += ahead_step) {
      prefetch_to_second_level(reinterpret_cast<const char*>(ahead));
      multiply_line(a, k, line, sums);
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

template <int... Index>
constexpr TileFunctions tile_functions(std::integer_sequence<int, Index...> /*indexes*/) {
  return {multiply_tile<std::min(Index % kMostHeight + 1, most_height(Index / kMostHeight + 1)),
                        Index / kMostHeight + 1>...};
}

constexpr TileFunctions kTileFunctions = tile_functions(std::make_integer_sequence<int, kMostHeight * kTileVectors>());
constexpr const TileFunctions& tiles_for(Words /*words*/) { return kTileFunctions; }
