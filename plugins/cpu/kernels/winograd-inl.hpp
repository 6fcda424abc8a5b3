// Part of kernels.cpp, once for each instruction set: Winograd's F(4x4, 3x3).
// Its points are 0, +-a, +-b and infinity, with a = 1/sqrt(2) and b = sqrt(2). They lose less than the usual 1 and 2.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

constexpr float kPointA = 0.70710678F;
constexpr float kPointB = 1.41421356F;

using Six = std::array<Vec, 6>;

HWY_INLINE Vec plus_times(Vec sum, float factor, Vec x) { return hn::MulAdd(all(factor), x, sum); }
HWY_INLINE Vec minus_times(Vec sum, float factor, Vec x) { return hn::NegMulAdd(all(factor), x, sum); }

HWY_INLINE Six spread_input(const Six& d) {
  const Vec even_a = minus_times(d[4], 2, d[2]);
  const Vec odd_a = minus_times(d[3], 2, d[1]);
  const Vec even_b = minus_times(d[4], 0.5F, d[2]);
  const Vec odd_b = minus_times(d[3], 0.5F, d[1]);
  return {minus_times(d[0] + d[4], 2.5F, d[2]), plus_times(even_a, kPointA, odd_a),
          minus_times(even_a, kPointA, odd_a),  plus_times(even_b, kPointB, odd_b),
          minus_times(even_b, kPointB, odd_b),  minus_times(d[1] + d[5], 2.5F, d[3])};
}

// The filter as a polynomial, at each point. gather_output has the factors that belong here.
HWY_INLINE Six spread_filter(Vec g0, Vec g1, Vec g2) {
  const Vec even_a = plus_times(g0, 0.5F, g2);
  const Vec even_b = plus_times(g0, 2, g2);
  return {g0,
          plus_times(even_a, kPointA, g1),
          minus_times(even_a, kPointA, g1),
          plus_times(even_b, kPointB, g1),
          minus_times(even_b, kPointB, g1),
          g2};
}

HWY_INLINE std::array<Vec, 4> gather_output(const Six& m) {
  const Vec even_a = (m[1] + m[2]) * all(-2.0F / 3);
  const Vec odd_a = (m[1] - m[2]) * all(-0.47140452F);
  const Vec even_b = (m[3] + m[4]) * all(1.0F / 6);
  const Vec odd_b = (m[3] - m[4]) * all(0.23570226F);
  return {m[0] + even_a + even_b, odd_a + odd_b, plus_times(even_b + even_b, 0.5F, even_a),
          plus_times(plus_times(m[5], 2, odd_b), 0.5F, odd_a)};
}

// The row has room for whole vectors.
inline void winograd_input(const std::array<const float*, kWinogradPoints>& pixels, int64_t channels, float* row,
                           int64_t point_stride) {
  for (int64_t channel = 0; channel < channels; channel += kLanes) {
    const int64_t lanes = std::min(kLanes, channels - channel);
    std::array<Six, 6> across;  // NOLINT(*-member-init): written before it is read
    HWY_UNROLL(6)
    for (size_t y = 0; y < 6; ++y) {
      const auto at = [&](size_t x) HWY_ATTR { return load_some(pixels[y * 6 + x] + channel, lanes); };
      across[y] = spread_input({at(0), at(1), at(2), at(3), at(4), at(5)});
    }
    float* to = row + channel;
    HWY_UNROLL(6)
    for (size_t x = 0; x < 6; ++x) {
      const Six down =
          spread_input({across[0][x], across[1][x], across[2][x], across[3][x], across[4][x], across[5][x]});
      HWY_UNROLL(6)
      for (size_t y = 0; y < 6; ++y, to += point_stride) store(down[y], to);
    }
  }
}

// The filters of `depth` channels at the six points of one column.
template <int Column>
HWY_NOINLINE void spread_filters(const float* lines, int64_t tap_stride, int64_t depth, int64_t width, float* to,
                                 int64_t point_stride) {
  for (int64_t k = 0; k < depth; ++k, lines += kPanelWidth, to += kPanelWidth) {
    for (int64_t i = 0; i < width; i += kLanes) {
      const auto of_row = [&](int64_t y) HWY_ATTR {
        const float* taps = lines + 3 * y * tap_stride + i;
        return spread_filter(load(taps), load(taps + tap_stride), load(taps + 2 * tap_stride))[Column];
      };
      const Six down = spread_filter(of_row(0), of_row(1), of_row(2));
      HWY_UNROLL(6)
      for (int y = 0; y < 6; ++y) store(down[y], to + y * point_stride + i);
    }
  }
}

// Filters are transformed as they are needed, so they take no more memory or bandwidth than a direct convolution's.
inline void winograd_multiply(const WinogradPanel& panel) {
  static constexpr std::array kSpreads{spread_filters<0>, spread_filters<1>, spread_filters<2>,
                                       spread_filters<3>, spread_filters<4>, spread_filters<5>};
  static constexpr std::array<float, kPanelWidth> kZeros{};
  const int64_t tap_stride = panel.channels * kPanelWidth;
  const int64_t filter_stride = (panel.slice_depth + 1) * kPanelWidth;
  const uintptr_t step = fetching_step(FloatWords::kLineBytes / 4, panel.tiles, panel.columns);
  std::array<const float*, kMostWinogradTiles> rows{};
  for (int64_t i = 0; i < panel.tiles; ++i) rows[i] = panel.inputs.data + i * panel.inputs.row_stride;

  for (int64_t first = 0; first < panel.channels; first += panel.slice_depth) {
    const int64_t depth = std::min(panel.slice_depth, panel.channels - first);
    const float* lines = panel.lines + first * kPanelWidth;
    // Each point's tiles fetch a quarter of one tap's next slice, which may be the next panel's first.
    const int64_t next =
        first + depth < panel.channels ? depth * kPanelWidth : 8 * tap_stride + (depth + 1) * kPanelWidth;
    for (int64_t point = 0; point < kWinogradPoints; ++point) {
      if (point % 6 == 0) kSpreads[point / 6](lines, tap_stride, depth, panel.columns, panel.filters, filter_stride);
      const Segment segment{point * panel.inputs.point_stride + first, depth};
      float* sums = panel.sums.data + point * panel.sums.point_stride;
      const int64_t ahead = next + point / 4 * tap_stride + point % 4 * depth * kPanelWidth / 4;
      multiply_rows<FloatWords>({.rows = rows.data(),
                                 .segments = {&segment, 1},
                                 .lines = reinterpret_cast<const std::byte*>(panel.filters + point % 6 * filter_stride),
                                 .start = first == 0 ? kZeros.data() : sums,
                                 .start_stride = first == 0 ? 0 : kPanelWidth,
                                 .c = sums,
                                 .c_stride = kPanelWidth,
                                 .ahead = reinterpret_cast<uintptr_t>(lines) + static_cast<uintptr_t>(ahead) * 4,
                                 .ahead_step = step},
                                panel.tiles, sdk::round_up(panel.columns, kLanes), depth);
    }
  }
}

inline bool winograd_output(const WinogradTile& given) {
  const WinogradTile tile = given;  // which no store can alias
  const Bounds bounds = bounds_of(tile.activation);
  Vec poison = all(0);  // NaN once a sum is not finite
  for (int64_t column = 0; column < tile.columns; column += kLanes) {
    const int64_t lanes = std::min(kLanes, tile.columns - column);
    std::array<std::array<Vec, 4>, 6> down;  // NOLINT(*-member-init): written before it is read
    HWY_UNROLL(6)
    for (int x = 0; x < 6; ++x) {
      const auto at = [&](int y) HWY_ATTR { return load(tile.sums + (x * 6 + y) * tile.point_stride + column); };
      down[x] = gather_output({at(0), at(1), at(2), at(3), at(4), at(5)});
    }
    const Vec bias = load(tile.bias + column);
    HWY_UNROLL(4)
    for (int y = 0; y < 4; ++y) {
      if (y == tile.height) break;
      const auto sums = gather_output({down[0][y], down[1][y], down[2][y], down[3][y], down[4][y], down[5][y]});
      poison = hn::MulAdd((sums[0] + sums[1]) + (sums[2] + sums[3]), all(0), poison);
      HWY_UNROLL(4)
      for (int x = 0; x < 4; ++x) {
        if (x == tile.width) break;
        const int64_t at = y * tile.row_stride + x * tile.pixel_stride + column;
        Vec sum = sums[x] + bias;
        if (tile.residual != nullptr) sum = sum + load_some(tile.residual + at, lanes);
        store_some(clamp(sum, all(bounds.low), all(bounds.high)), tile.c + at, lanes);
      }
    }
  }
  for (int64_t y = 0; y < tile.height; ++y) {
    float* row = tile.c + y * tile.row_stride;
    second_pass(tile.activation, {row, row, tile.columns, tile.width, tile.pixel_stride});
  }
  return hn::AllFalse(kD, hn::IsNaN(poison));
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
