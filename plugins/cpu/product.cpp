#include "product.hpp"

namespace tenon::cpu {
namespace {

// Too few rows in a block would not pay for fetching each panel.
constexpr int64_t kLeastRows = 2 * kTileRows;
constexpr int64_t kMostRows = 9 * kTileRows;
constexpr int64_t kItemsPerWorker = 4;

// A block of rows meets every panel, so its part of A should stay in the second-level cache.
int64_t block_height(const Context& context, const Product& product) {
  const LeftSide& left = product.left;
  const int64_t rows = left.rows.count();
  const int64_t words = context.settings().cache_bytes / 8;
  const int64_t fitting = std::clamp(words / std::max<int64_t>(left.fresh_per_row, 1), kLeastRows, kMostRows);
  int64_t blocks = ceil_div(rows, fitting + fitting / 8);
  if (context.worker_count() > 1) {
    const int64_t wanted =
        ceil_div(kItemsPerWorker * context.worker_count(), left.batch.count() * product.shape.panels());
    blocks = std::max(blocks, std::min(wanted, rows / kTileRows));
  }
  const int64_t height = ceil_div(rows, blocks);
  return std::min(sdk::round_up<int64_t>(height, height > 4 * kTileRows ? kTileRows : 6), kMostRows);
}

PanelProduct panel_product(const WeightShape& shape, int64_t column, const Target& target, int64_t corner,
                           int64_t stride) {
  return {.columns = std::min(shape.panel_width, shape.columns - column),
          .c = target.data + corner + column,
          .residual = target.residual != nullptr ? target.residual + corner + column : nullptr,
          .c_stride = stride,
          .activation = target.activation,
          .coding = shape.coding};
}

bool suits_streams(const Product& product) {
  const WeightShape& shape = product.shape;
  const LeftSide& left = product.left;
  return left.rows.count() * left.batch.count() == 1 && left.segments.size() == 1 && shape.panels() > 1 &&
         shape.per_word == 1 && (shape.coding.bits == 0 || shape.coding.bits == 16 || product.is_rounded);
}

// The panels are cut into a few stretches, and an item has one panel of each. So successive items go on reading where
// the last one stopped.
void multiply_one_row(const Context& context, const Product& product) {
  const WeightShape& shape = product.shape;
  const int64_t panels = shape.panels();
  const int64_t least_items = context.worker_count() > 1 ? kItemsPerWorker * context.worker_count() : 1;
  const int64_t streams = std::clamp<int64_t>(panels / least_items, 1, kMostStreams);
  const int64_t stretch = ceil_div(panels, streams);
  const int64_t panel_size = shape.panel_size();
  const double cost = 6 * static_cast<double>(streams * (shape.depth() + 8));
  const Target& target = product.target;
  PanelProduct model = panel_product(shape, 0, target, 0, 0);
  model.rows = {&product.left.a, 1};
  model.segments = product.left.segments;
  context.parallel_for(stretch, cost, [&](int64_t begin, int64_t end, int64_t) {
    std::array<PanelProduct, kMostStreams> pieces{model, model, model, model};
    for (int64_t item = begin; item < end; ++item) {
      size_t count = 0;
      for (int64_t panel = product.is_backward ? begin + end - 1 - item : item; panel < panels; panel += stretch) {
        const int64_t column = panel * shape.panel_width;
        PanelProduct& piece = pieces[count++];
        piece.panel = product.panels + panel * panel_size;
        piece.columns = std::min(shape.panel_width, shape.columns - column);
        piece.c = target.data + column;
        if (target.residual != nullptr) piece.residual = target.residual + column;
      }
      context.kernels().multiply_streams({pieces.data(), count});
    }
  });
}

}  // namespace

// Every tile passes over the same slice of a panel, which takes a quarter of the second-level cache. Slices that fit
// the first level are slower, since each one stores the sums and loads them again.
int64_t slice_depth(const Context& context, const WeightShape& shape) {
  const int64_t most = std::clamp<int64_t>(context.settings().cache_bytes / 4 / shape.line_bytes(), 96, 2048);
  return sdk::round_up<int64_t>(ceil_div(shape.depth() + 1, ceil_div(shape.depth() + 1, most + 1)), 16);
}

void multiply(const Context& context, const Product& product) {
  if (suits_streams(product)) return multiply_one_row(context, product);
  const Kernels& kernels = context.kernels();
  const WeightShape& shape = product.shape;
  const LeftSide& left = product.left;
  const int64_t rows = left.rows.count();
  const int64_t height = block_height(context, product);
  const int64_t blocks = ceil_div(rows, height);
  const int64_t panels = shape.panels();
  const int64_t depth = slice_depth(context, shape);
  const double cost = 2 * static_cast<double>(std::min(height, rows) + 2) * static_cast<double>(shape.depth() + 8);

  context.parallel_for(left.batch.count() * blocks * panels, cost, [&](int64_t begin, int64_t end, int64_t) {
    std::array<const float*, kMostRows> starts;  // NOLINT(*-member-init): written before it is read
    for (int64_t item = begin; item < end;) {
      const int64_t block = item / panels;
      const Offsets at = left.batch.at(block / blocks);
      const int64_t top = block % blocks * height;
      size_t count = 0;
      left.rows.for_range(top, std::min(top + height, rows), [&](const Offsets& row, int64_t length) {
        for (int64_t i = 0; i < length; ++i)
          starts[count++] = left.a + (at[1] + row[1] + i * left.rows.inner().strides[1]);
      });
      for (int64_t panel = item % panels; panel < panels && item < end; ++panel, ++item) {
        const int64_t number = at[2] * panels + panel;
        PanelProduct piece = panel_product(shape, panel * shape.panel_width, product.target,
                                           at[0] + top * product.target_stride, product.target_stride);
        piece.rows = {starts.data(), count};
        piece.segments = left.segments;
        piece.panel = product.panels + number * shape.panel_size();
        piece.slice_depth = depth;
        if (product.is_rounded) {
          kernels.multiply_rounded(piece);
        } else {
          (shape.per_word == 1 ? kernels.multiply_floats : kernels.multiply_bf16)(piece);
        }
      }
    }
  });
}

void multiply_here(const Context& context, std::span<const float* const> rows, const WeightShape& shape,
                   const float* panels, const Target& target, int64_t stride, int64_t lines) {
  const Segment whole{0, std::min(lines, shape.depth())};
  const int64_t depth = slice_depth(context, shape);
  for (int64_t column = 0; column < shape.columns; column += shape.panel_width, panels += shape.panel_size()) {
    PanelProduct piece = panel_product(shape, column, target, 0, stride);
    piece.rows = rows;
    piece.segments = {&whole, 1};
    piece.panel = panels;
    piece.slice_depth = depth;
    context.kernels().multiply_floats(piece);
  }
}

}  // namespace tenon::cpu
