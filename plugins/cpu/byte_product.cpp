#include "byte_product.hpp"

#include "patches.hpp"

namespace tenon::cpu {
namespace {

constexpr int64_t kMostRows = 8 * kTileRows;
constexpr int64_t kItemsPerWorker = 4;

}  // namespace

int64_t ByteConvolution::taps_in_a_run(NodeView conv, DimsView filters) {
  const DimsView dilations = conv.integers("dilations");
  return conv.integer("group") == 1 && (dilations.empty() || dilations.back() == 1) ? filters.back() : 1;
}

ByteConvolution::ByteConvolution(const Context& context, const ByteWeights& weights, View x, sdk::Window window,
                                 Scratch& scratch)
    : weights_(weights),
      x_(std::move(x)),
      window_(std::move(window)),
      element_bytes_(4 / weights.multiplier().per_word),
      padded_(x_),
      runs_(scratch.take<int64_t>(Dims{weights.run_count()})) {
  const bool is_ragged = element_bytes_ == 1 && weights.run_length() % 4 != 0;
  if (weights.keeps_tap_sums() && !is_ragged && ClippedWindows::relative_cost(x_, window_, weights.shape()) < 0.85)
    clipped_.emplace(context, x_, window_, weights.shape(), scratch);
  // A run's last word may reach a little beyond it, so a copy has room to spare.
  const Dims reach = reach_of(x_.dims, window_);
  copies_ = !clipped_ && (x_.strides[1] != 1 || needs_padding(window_) || is_ragged);
  if (copies_)
    padded_ = View::of(scratch.take<uint8_t>(Dims{element_count(reach) + 4}), TENON_U8, reach, Layout::kChannelsLast);
  if (element_bytes_ != 1) widened_ = scratch.take<uint8_t>(Dims{element_count(padded_.dims) + 4, element_bytes_});
}

const uint8_t* ByteConvolution::gather(const Context& context, uint8_t zero) const {
  if (copies_) {
    const auto [from, inside] = fill_padding(context, x_, window_, &zero, padded_);
    copy(context, from, inside);
  }
  if (element_bytes_ == 1) return padded_.as<uint8_t>();
  Loop(Dims{element_count(padded_.dims)}, {Dims{1}}).for_all(context, 0.15, [&](const Offsets& at, int64_t count) {
    context.kernels().widen_bytes(padded_.as<uint8_t>() + at[0], count, widened_ + at[0] * element_bytes_);
  });
  return widened_;
}

void ByteConvolution::list_runs() const {
  const int64_t each = weights_.shape().taps / weights_.run_count();
  for (int64_t run = 0; run < weights_.run_count(); ++run) {
    int64_t offset = 0;
    int64_t tap = run * each;
    for (size_t i = window_.size(); i-- > 0; tap /= window_[i].kernel)
      offset += tap % window_[i].kernel * window_[i].dilation * padded_.strides[i + 2];
    runs_[run] = offset * element_bytes_;
  }
}

void ByteConvolution::run(const Context& context, int32_t zero, const Rescaling& how) const {
  const uint8_t* a = gather(context, static_cast<uint8_t>(zero));
  if (clipped_) return clipped_->multiply(a, zero, weights_, how);
  list_runs();
  multiply_bytes(context, {a, window_loop(padded_, window_), {runs_, static_cast<size_t>(weights_.run_count())}, zero},
                 weights_, 0, weights_.shape().matrices, how);
}

void multiply_bytes(const Context& context, const ByteRows& left, const ByteWeights& weights, int64_t first_matrix,
                    int64_t matrices, const Rescaling& how) {
  const WeightShape& shape = weights.shape();
  const Loop& rows = left.rows;
  const int64_t element_bytes = 4 / weights.multiplier().per_word;
  const int64_t count = rows.count();
  if (count == 0) return;
  // A block of rows meets every panel, so it should stay in the second-level cache.
  const int64_t fitting =
      std::clamp(context.settings().cache_bytes / 4 / shape.channels / element_bytes, 2 * kTileRows, kMostRows);
  const int64_t panels = matrices * shape.panels();
  const int64_t workers = context.worker_count();
  const int64_t wanted = workers > 1 ? sdk::round_up(ceil_div(kItemsPerWorker * workers, panels), workers) : 1;
  const int64_t least_blocks = std::max(ceil_div(count, fitting), panels < kItemsPerWorker * workers ? wanted : 1);
  const int64_t height = std::min(sdk::round_up<int64_t>(ceil_div(count, least_blocks), 12), kMostRows);
  const double cost = static_cast<double>(std::min(height, count) + 2) * static_cast<double>(2 * weights.depth() + 12);

  context.parallel_for(ceil_div(count, height) * panels, cost, [&](int64_t begin, int64_t end, int64_t) {
    std::array<const uint8_t*, kMostRows> starts;  // NOLINT(*-member-init): written before it is read
    ByteProduct product{.runs = left.runs, .zero = left.zero};
    for (int64_t item = begin; item < end;) {
      const int64_t top = item / panels * height;
      const int64_t matrix = item % panels / shape.panels();
      const int64_t panel = item % shape.panels();
      const int64_t step = rows.inner().strides[1] * element_bytes;
      size_t listed = 0;
      rows.for_range(top, std::min(top + height, count), [&](const Offsets& at, int64_t length) {
        const uint8_t* first = left.a + (at[1] + matrix * shape.channels) * element_bytes;
        for (int64_t i = 0; i < length; ++i) starts[listed++] = first + i * step;
      });
      product.rows = {starts.data(), listed};
      const int64_t together = std::min(shape.panels() - panel, end - item);
      item += together;
      weights.describe(first_matrix + matrix, panel, together, product);
      product.rescaling = how.from(top, matrix * shape.columns + panel * shape.panel_width);
      weights.multiplier().multiply(product);
    }
  });
}

}  // namespace tenon::cpu
