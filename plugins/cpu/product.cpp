#include "product.hpp"

namespace tenon::cpu {
namespace {

// A block of rows meets every panel, so its part of A should stay in the second-level cache. Too few rows would not
// pay for fetching each panel.
constexpr int64_t kBlockElements = 56 << 10;
constexpr int64_t kLeastRows = 48;
constexpr int64_t kMostRows = 192;
constexpr int64_t kItemsPerWorker = 4;

int64_t block_height(const Context& context, const Product& product) {
  const int64_t rows = product.rows.count();
  const int64_t tile = context.kernels().tile_rows;
  const int64_t fitting =
      std::clamp(kBlockElements / std::max<int64_t>(product.fresh_per_row, 1), kLeastRows, kMostRows);
  int64_t blocks = ceil_div(rows, fitting);
  if (context.worker_count() > 1) {
    const int64_t wanted =
        ceil_div(kItemsPerWorker * context.worker_count(), product.batch.count() * product.shape.panels());
    blocks = std::max(blocks, std::min(wanted, rows / (2 * tile)));
  }
  return std::min(sdk::round_up(ceil_div(rows, blocks), tile), kMostRows);
}

}  // namespace

void multiply(const Context& context, const Product& product) {
  const WeightShape& shape = product.shape;
  const int64_t rows = product.rows.count();
  const int64_t height = block_height(context, product);
  const int64_t blocks = ceil_div(rows, height);
  const int64_t panels = shape.panels();
  const double cost = static_cast<double>(std::min(height, rows)) * static_cast<double>(shape.depth() + 8);

  context.parallel_for(product.batch.count() * blocks * panels, cost, [&](int64_t begin, int64_t end, int64_t) {
    std::array<const float*, kMostRows> starts;  // NOLINT(*-member-init): written before it is read
    for (int64_t item = begin; item < end;) {
      const int64_t block = item / panels;
      const Offsets at = product.batch.at(block / blocks);
      const int64_t top = block % blocks * height;
      size_t count = 0;
      product.rows.for_range(top, std::min(top + height, rows), [&](const Offsets& row, int64_t length) {
        for (int64_t i = 0; i < length; ++i)
          starts[count++] = product.a + (at[1] + row[1] + i * product.rows.inner().strides[1]);
      });
      for (int64_t panel = item % panels; panel < panels && item < end; ++panel, ++item) {
        const int64_t column = panel * shape.panel_width;
        const int64_t corner = at[0] + top * product.target_stride + column;
        const Target& target = product.target;
        context.kernels().multiply_panel({.rows = {starts.data(), count},
                                          .segments = product.segments,
                                          .panel = product.panels + (at[2] * panels + panel) * shape.panel_size(),
                                          .columns = std::min(shape.panel_width, shape.columns - column),
                                          .c = target.data + corner,
                                          .residual = target.residual != nullptr ? target.residual + corner : nullptr,
                                          .c_stride = product.target_stride,
                                          .activation = target.activation});
      }
    }
  });
}

}  // namespace tenon::cpu
