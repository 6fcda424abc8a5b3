// Part of kernels.cpp, once for each instruction set: the product of some rows and a panel.

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Walks the segments of a row, at most `limit` neighbouring lines at a time.
class Slicer {
 public:
  Slicer(std::span<const Segment> segments, int64_t limit) : left_(segments), limit_(limit) {}  // NOLINT(*-member-init)

  bool done() const { return left_.empty(); }
  int64_t first() const { return first_; }
  int64_t depth() const { return depth_; }

  std::span<const Segment> next() {
    size_t count = 0;
    first_ += depth_ + (!done() && used_ == 0 ? left_[0].skipped : 0);
    for (depth_ = 0; !done() && count < pieces_.size() && depth_ < limit_; ++count) {
      if (count != 0 && left_[0].skipped != 0) break;
      const int64_t length = std::min(left_[0].length - used_, limit_ - depth_);
      pieces_[count] = {left_[0].offset + used_, length, 0};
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
  int64_t limit_;
  int64_t used_ = 0;
  int64_t first_ = 0;
  int64_t depth_ = 0;
  std::array<Segment, 16> pieces_;
};

// `lines_of(tile, first, depth)` points the tile at those lines, and at what to fetch meanwhile.
template <class Kind, class LinesOf>
HWY_INLINE void multiply_slices(const PanelProduct& product, int64_t slice_depth, const LinesOf& lines_of) {
  const auto rows = static_cast<int64_t>(product.rows.size());
  const Bounds bounds = bounds_of(product.activation);
  Tile tile{.rows = product.rows.data(), .start = product.panel, .c = product.c, .c_stride = product.c_stride};
  Slicer slicer(product.segments, slice_depth);
  tile.fetches_c = true;
  do {
    tile.segments = slicer.next();
    lines_of(tile, slicer.first(), slicer.depth());
    if (slicer.done()) tile.residual = product.residual;
    if (slicer.done() && product.activation.kind == Activation::Kind::kClamp) tile.bounds = &bounds;
    multiply_rows<Kind>(tile, rows, product.columns, slicer.depth());
    tile.start = product.c;
    tile.start_stride = product.c_stride;
    tile.fetches_c = false;
  } while (!slicer.done());
  second_pass(product.activation, {product.c, product.c, product.columns, rows, product.c_stride});
}

template <class Kind>
void multiply_panel(const PanelProduct& product) {
  const auto* lines = reinterpret_cast<const std::byte*>(product.panel + kPanelWidth);
  const uintptr_t step = fetching_step(Kind::kLineBytes, std::ssize(product.rows), product.columns);
  multiply_slices<Kind>(product, product.slice_depth, [&](Tile& tile, int64_t first, int64_t depth) HWY_ATTR {
    tile.lines = lines + first * Kind::kLineBytes;
    // Panels follow one another in memory, so the tiles fetch the slice that comes next.
    tile.ahead = reinterpret_cast<uintptr_t>(tile.lines + depth * Kind::kLineBytes);
    tile.ahead_step = step;
  });
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
