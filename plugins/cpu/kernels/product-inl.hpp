// Part of kernels.cpp, once for each instruction set: the matrix product.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// A tile's sums, one line of the panel and an element of A fill the 16 or 32 vector registers.
constexpr int kTileRows = 6;
constexpr int kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr int64_t kPanelWidth = kTileVectors * kLanes;

// Every tile passes over the same slice of the panel, which should stay in a first-level cache of 32 KB.
constexpr int64_t kSliceDepth = std::clamp<int64_t>(6144 / kPanelWidth, 128, 384);
constexpr int64_t kCacheLine = 64 / sizeof(float);

struct Tile {
  const float* const* rows;
  std::span<const Segment> segments;
  const float* lines;
  const float* start;  // the sums begin as these: the bias, or what earlier slices left
  int64_t start_stride;
  float* c;
  int64_t c_stride;
  const float* residual;
  int64_t residual_stride;
  const Bounds* bounds;  // NULL for no clamp
};

template <int Height, int Vectors>
HWY_NOINLINE void multiply_tile(const Tile& tile) {
  Vec sums[Height][Vectors];
#pragma GCC unroll 8
  for (int r = 0; r < Height; ++r) {
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) sums[r][v] = load(tile.start + r * tile.start_stride + v * kLanes);
  }

  const float* line = tile.lines;
  for (const Segment& segment : tile.segments) {
    const float* a[Height];
#pragma GCC unroll 8
    for (int r = 0; r < Height; ++r) a[r] = tile.rows[r] + segment.offset;
    const int64_t length = segment.length;
#pragma GCC unroll 2
    for (int64_t k = 0; k < length; ++k, line += kPanelWidth) {
      Vec b[Vectors];
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) b[v] = load(line + v * kLanes);
#pragma GCC unroll 8
      for (int r = 0; r < Height; ++r) {
        const Vec element = all(a[r][k]);
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) sums[r][v] = hn::MulAdd(element, b[v], sums[r][v]);
      }
    }
  }

  const Tile end = tile;  // a store could alias the original, for all that the compiler knows
  const Bounds bounds = end.bounds != nullptr ? *end.bounds : Bounds{};
#pragma GCC unroll 8
  for (int r = 0; r < Height; ++r) {
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      Vec sum = sums[r][v];
      if (end.residual != nullptr) sum = hn::Add(sum, load(end.residual + r * end.residual_stride + v * kLanes));
      if (end.bounds != nullptr) sum = clamp(sum, all(bounds.low), all(bounds.high));
      store(sum, end.c + r * end.c_stride + v * kLanes);
    }
  }
}

using TileFunction = void (*)(const Tile&);

template <int... Index>
constexpr std::array<TileFunction, sizeof...(Index)> tile_functions(std::integer_sequence<int, Index...> /*indexes*/) {
  return {multiply_tile<Index / kTileVectors + 1, Index % kTileVectors + 1>...};
}

// A tile whose last vector is only partly inside C works on copies.
HWY_NOINLINE inline void multiply_ragged_tile(TileFunction function, const Tile& tile, int64_t height,
                                              int64_t columns) {
  std::array<float, kTileRows * kPanelWidth> sums{};
  std::array<float, kTileRows * kPanelWidth> residual{};
  Tile copy = tile;
  copy.start = copy.c = sums.data();
  copy.start_stride = copy.c_stride = copy.residual_stride = kPanelWidth;
  if (tile.residual != nullptr) copy.residual = residual.data();
  for (int64_t r = 0; r < height; ++r) {
    std::copy_n(tile.start + r * tile.start_stride, columns, sums.begin() + r * kPanelWidth);
    if (tile.residual == nullptr) continue;
    std::copy_n(tile.residual + r * tile.residual_stride, columns, residual.begin() + r * kPanelWidth);
  }
  function(copy);
  for (int64_t r = 0; r < height; ++r) std::copy_n(sums.begin() + r * kPanelWidth, columns, tile.c + r * tile.c_stride);
}

// Walks the segments of a row, at most kSliceDepth elements at a time.
class Slicer {
 public:
  explicit Slicer(std::span<const Segment> segments) : left_(segments) {}

  bool done() const { return left_.empty(); }
  int64_t depth() const { return depth_; }

  std::span<const Segment> next() {
    size_t count = 0;
    for (depth_ = 0; !done() && count < pieces_.size() && depth_ < kSliceDepth; ++count) {
      const int64_t length = std::min(left_[0].length - used_, kSliceDepth - depth_);
      pieces_[count] = {left_[0].offset + used_, length};
      depth_ += length;
      used_ += length;
      if (used_ < left_[0].length) continue;
      left_ = left_.subspan(1);
      used_ = 0;
    }
    return {pieces_.data(), count};
  }

 private:
  std::span<const Segment> left_;
  int64_t used_ = 0;
  int64_t depth_ = 0;
  std::array<Segment, 16> pieces_{};
};

// A tile of one or two rows has too few sums to hide an FMA's latency, so the last two tiles share their rows.
inline int64_t tile_height(int64_t rows_left) {
  if (rows_left <= kTileRows) return rows_left;
  return rows_left < kTileRows + 4 ? (rows_left + 1) / 2 : kTileRows;
}

inline void multiply_panel(const PanelProduct& product) {
  static constexpr auto kFunctions = tile_functions(std::make_integer_sequence<int, kTileRows * kTileVectors>());
  const auto rows = static_cast<int64_t>(product.rows.size());
  const int64_t vectors = (product.columns + kLanes - 1) / kLanes;
  const int64_t tiles = (rows + kTileRows - 1) / kTileRows;
  const Bounds bounds = bounds_of(product.activation);
  const bool clamps = product.activation.kind == Activation::Kind::kClamp;

  Tile tile{.lines = product.panel + kPanelWidth, .c_stride = product.c_stride, .residual_stride = product.c_stride};
  Slicer slicer(product.segments);
  for (bool first = true; first || !slicer.done(); first = false) {
    tile.segments = slicer.next();
    tile.start_stride = first ? 0 : product.c_stride;
    tile.bounds = slicer.done() && clamps ? &bounds : nullptr;
    const float* const next_lines = tile.lines + slicer.depth() * kPanelWidth;

    // Panels follow one another in memory, so each tile fetches its share of the slice that comes next.
    auto ahead = reinterpret_cast<uintptr_t>(next_lines);
    const int64_t fetches = tiles > 2 ? slicer.depth() * kPanelWidth / kCacheLine / tiles + 1 : 0;
    for (int64_t row = 0, height = 0; row < rows; row += height) {
      for (int64_t i = 0; i < fetches; ++i, ahead += 64) __builtin_prefetch(reinterpret_cast<const void*>(ahead), 0, 2);
      height = tile_height(rows - row);
      tile.rows = product.rows.data() + row;
      tile.c = product.c + row * product.c_stride;
      tile.start = first ? product.panel : tile.c;
      tile.residual =
          slicer.done() && product.residual != nullptr ? product.residual + row * product.c_stride : nullptr;
      const TileFunction function = kFunctions[static_cast<size_t>((height - 1) * kTileVectors + vectors - 1)];
      if (product.columns == vectors * kLanes) {
        function(tile);
      } else {
        multiply_ragged_tile(function, tile, height, product.columns);
      }
    }
    tile.lines = next_lines;
  }
  second_pass(product.activation, {product.c, product.c, product.columns, rows, product.c_stride});
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
