// Part of kernels.cpp, once for each instruction set: products with too few columns to fill a vector. The lanes lie
// along a row of A, and are added up at the end.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

constexpr int64_t kMostTurnedWeights = 8192;

// `weights` has each column's, `depth` apart. Each segment of them is padded with zeros to whole vectors.
template <int Height, int Columns>
HWY_NOINLINE void multiply_by_columns(const PanelProduct& product, const float* weights, int64_t depth, int64_t first) {
  const int64_t count = std::ssize(product.rows);
  for (int64_t top = 0; top < count; top += Height) {
    const float* rows[Height];
    Vec sums[Height][Columns];
    HWY_UNROLL(8)
    for (int r = 0; r < Height; ++r) {
      rows[r] = product.rows[static_cast<size_t>(std::min<int64_t>(top + r, count - 1))];
      HWY_UNROLL(4)
      for (int c = 0; c < Columns; ++c) sums[r][c] = all(0);
    }
    const float* next = weights;
    const auto step = [&](int64_t k, int64_t lanes) HWY_ATTR {
      Vec b[Columns];
      HWY_UNROLL(4)
      for (int c = 0; c < Columns; ++c) b[c] = load(next + c * depth);
      HWY_UNROLL(8)
      for (int r = 0; r < Height; ++r) {
        const Vec a = in_order(load_some(rows[r] + k, lanes));
        HWY_UNROLL(4)
        for (int c = 0; c < Columns; ++c) sums[r][c] = FloatWords::multiply_add(a, b[c], sums[r][c]);
      }
      next += kLanes;
    };
    for (const Segment& segment : product.segments) {
      const int64_t end = segment.offset + segment.length;
      int64_t k = segment.offset;
      for (; k + kLanes <= end; k += kLanes) step(k, kLanes);
      if (k < end) step(k, end - k);
    }
    HWY_UNROLL(8)
    for (int r = 0; r < Height; ++r) {
      HWY_UNROLL(4)
      for (int c = 0; c < Columns; ++c) {
        const int64_t at = (top + r) * product.c_stride + first + c;
        if (top + r < count)
          product.c[at] =
              sum_of(sums[r][c]) + product.panel[first + c] + (product.residual != nullptr ? product.residual[at] : 0);
      }
    }
  }
}

// False if the tiles would be quicker.
inline bool multiply_few_columns(const PanelProduct& product) {
  if (2 * product.columns > kLanes || std::ssize(product.rows) < kTileRows) return false;
  int64_t lines = 0;
  int64_t depth = 0;
  for (const Segment& segment : product.segments) {
    lines += segment.length;
    depth += sdk::round_up(segment.length, kLanes);
  }
  if (product.columns * (depth / kLanes + 10) > lines * 4 / 5 || product.columns * depth > kMostTurnedWeights)
    return false;

  HWY_ALIGN std::array<float, kMostTurnedWeights> weights;  // NOLINT(*-member-init): written before it is read
  float* to = weights.data();
  for (int64_t column = 0; column < product.columns; ++column) {
    const float* from = product.panel + column;
    for (const Segment& segment : product.segments) {
      from += segment.skipped * kPanelWidth;
      for (int64_t k = 0; k < segment.length; ++k) *to++ = *(from += kPanelWidth);
      to = std::fill_n(to, sdk::round_up(segment.length, kLanes) - segment.length, 0.0F);
    }
  }
  static constexpr std::array kFunctions{multiply_by_columns<8, 1>, multiply_by_columns<4, 2>,
                                         multiply_by_columns<4, 3>};
  for (int64_t first = 0, count = 0; first < product.columns; first += count) {
    count = product.columns - first == 4 ? 2 : std::min<int64_t>(product.columns - first, 3);
    kFunctions[static_cast<size_t>(count - 1)](product, weights.data() + first * depth, depth, first);
  }
  if (product.activation.kind != Activation::Kind::kNone)
    activate_rows(product.activation,
                  {product.c, product.c, product.columns, std::ssize(product.rows), product.c_stride});
  return true;
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
