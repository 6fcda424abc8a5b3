#include "clipped_windows.hpp"

#include "windows.hpp"

namespace tenon::cpu {
namespace {

constexpr int64_t kBlockRows = 4 * kTileRows;
constexpr int64_t kMostKernel = 15;

}  // namespace

// Some outputs of one rectangle, and one panel. Offsets count elements.
struct ClippedWindows::Block {
  int64_t panel;
  int64_t column;
  int64_t width;
  std::array<int64_t, kMostKernel * kMostKernel> taps;  // from a window's start, or kSkippedRun
  size_t count;
  std::array<int64_t, kBlockRows> starts;
  std::array<int64_t, kBlockRows> places;  // of the results
  float* results;                          // dense, with room for a residual behind them

  const float* gather_residual(const float* residual) const {
    if (residual == nullptr) return nullptr;
    float* rows = results + kBlockRows * width;
    for (size_t i = 0; i < count; ++i) std::copy_n(residual + places[i], width, rows + i * width);
    return rows;
  }

  template <class T>
  void scatter(T* y) const {
    for (size_t i = 0; i < count; ++i)
      std::copy_n(reinterpret_cast<const T*>(results) + i * width, width, y + places[i]);
  }
};

ClippedWindows::Spans ClippedWindows::spans_of(const sdk::WindowAxis& axis) {
  Spans spans;
  for (int64_t i = 0; i < axis.output; ++i) {
    const int64_t start = i * axis.stride - axis.pad_before;
    const int64_t first_tap = taps_before(axis, start, 0);
    const int64_t taps = taps_before(axis, start, axis.input) - first_tap;
    if (spans.empty() || spans.back().first_tap != first_tap || spans.back().taps != taps)
      spans.push_back({i, 0, first_tap, taps});
    ++spans.back().count;
  }
  return spans;
}

double ClippedWindows::relative_cost(const View& x, const sdk::Window& window, const WeightShape& shape) {
  const auto suits = [](const sdk::WindowAxis& axis) { return axis.kernel <= kMostKernel && axis.output <= 4096; };
  const auto is_worth_a_look = [](const sdk::WindowAxis& axis) {
    return 16 * (axis.pad_before + axis.pad_after) > axis.input;
  };
  if (window.size() != 2 || !std::ranges::all_of(window, suits) || std::ranges::none_of(window, is_worth_a_look) ||
      shape.matrices != 1 || shape.per_word != 1 || x.strides[1] != 1 || element_count(x.dims) == 0) {
    return INFINITY;
  }
  // In rows times lines. Reading a line costs as much as a few rows, and moving a row's results as a few lines.
  const auto cost_of = [&](int64_t rows, int64_t taps, int64_t moves) {
    return static_cast<double>(x.dims[0] * rows + 4) * static_cast<double>(taps * shape.channels + moves);
  };
  double cost = 0;
  const Spans columns = spans_of(window[1]);
  for (const Span& down : spans_of(window[0])) {
    for (const Span& across : columns) cost += cost_of(down.count * across.count, down.taps * across.taps, 24);
  }
  return cost / cost_of(window[0].output * window[1].output, shape.taps, 4);
}

ClippedWindows::ClippedWindows(const Context& context, View x, const sdk::Window& window, const WeightShape& shape,
                               Scratch& scratch)
    : context_(context),
      x_(std::move(x)),
      down_(window[0]),
      across_(window[1]),
      shape_(shape),
      results_(scratch.take<float>(Dims{context.worker_count(), 2 * kBlockRows * shape.panel_width})) {
  const Spans columns = spans_of(across_);
  for (const Span& down : spans_of(down_)) {
    for (const Span& across : columns) {
      rectangles_.push_back({down, across, blocks_, ceil_div(x_.dims[0] * down.count * across.count, kBlockRows)});
      blocks_ += rectangles_.back().blocks;
    }
  }
}

void ClippedWindows::for_blocks(const std::function<void(const Block&)>& body) const {
  // All blocks meet one panel before the next, since the weights are the larger part.
  const auto cost =
      static_cast<double>(x_.dims[0] * down_.output * across_.output * shape_.depth()) / static_cast<double>(blocks_);
  context_.parallel_for(shape_.panels() * blocks_, cost, [&](int64_t begin, int64_t end, int64_t worker) {
    Block block;  // NOLINT(*-member-init): written before it is read
    block.results = results_ + worker * 2 * kBlockRows * shape_.panel_width;
    for (int64_t item = begin; item < end; ++item) {
      block.panel = item / blocks_;
      block.column = block.panel * shape_.panel_width;
      block.width = std::min(shape_.panel_width, shape_.columns - block.column);
      locate(item % blocks_, block);
      body(block);
    }
  });
}

void ClippedWindows::locate(int64_t number, Block& block) const {
  const auto& [down, across, first_block, blocks] =
      *std::prev(std::ranges::upper_bound(rectangles_, number, {}, &Rectangle::first_block));
  const int64_t index = number - first_block;
  std::fill_n(block.taps.begin(), shape_.taps, kSkippedRun);
  for (int64_t y = 0; y < down.taps; ++y) {
    for (int64_t x = 0; x < across.taps; ++x) {
      block.taps[(down.first_tap + y) * across_.kernel + across.first_tap + x] =
          y * down_.dilation * x_.strides[2] + x * across_.dilation * x_.strides[3];
    }
  }
  const auto corner = [](const sdk::WindowAxis& axis, const Span& span) {
    return span.first * axis.stride - axis.pad_before + span.first_tap * axis.dilation;
  };
  const bool reads = down.taps * across.taps != 0;
  const int64_t read = corner(down_, down) * x_.strides[2] + corner(across_, across) * x_.strides[3];
  const int64_t written = (down.first * across_.output + across.first) * shape_.columns + block.column;
  const Loop pixels(
      Dims{x_.dims[0], down.count, across.count},
      {Dims{down_.output * across_.output * shape_.columns, across_.output * shape_.columns, shape_.columns},
       Dims{x_.strides[0], down_.stride * x_.strides[2], across_.stride * x_.strides[3]}});
  block.count = 0;
  pixels.for_range(index * pixels.count() / blocks, (index + 1) * pixels.count() / blocks,
                   [&](const Offsets& at, int64_t length) {
                     for (int64_t i = 0; i < length; ++i, ++block.count) {
                       block.places[block.count] = written + at[0] + i * pixels.inner().strides[0];
                       block.starts[block.count] = reads ? read + at[1] + i * pixels.inner().strides[1] : 0;
                     }
                   });
}

void ClippedWindows::multiply(const float* panels, const Target& target) const {
  const int64_t depth = slice_depth(context_, shape_);
  for_blocks([&](const Block& block) {
    sdk::SmallVector<Segment, 9> segments;
    for (int64_t tap = 0, skipped = 0; tap < shape_.taps; ++tap) {
      if (block.taps[tap] != kSkippedRun) segments.push_back({block.taps[tap], shape_.channels, skipped});
      skipped = block.taps[tap] != kSkippedRun ? 0 : skipped + shape_.channels;
    }
    std::array<const float*, kBlockRows> rows;  // NOLINT(*-member-init): written before it is read
    for (size_t i = 0; i < block.count; ++i) rows[i] = x_.as<float>() + block.starts[i];
    context_.kernels().multiply_floats({.rows = {rows.data(), block.count},
                                        .segments = segments,
                                        .panel = panels + block.panel * shape_.panel_size(),
                                        .columns = block.width,
                                        .c = block.results,
                                        .residual = block.gather_residual(target.residual),
                                        .c_stride = block.width,
                                        .activation = target.activation,
                                        .slice_depth = depth,
                                        .coding = shape_.coding});
    block.scatter(target.data);
  });
}

void ClippedWindows::multiply(const uint8_t* codes, int32_t zero, const ByteWeights& weights,
                              const Rescaling& how) const {
  const int64_t element_bytes = 4 / weights.multiplier().per_word;
  for_blocks([&](const Block& block) {
    sdk::SmallVector<int64_t, 9> runs;
    std::array<int32_t, kMostPanelWidth> sums{};
    for (int64_t tap = 0; tap < shape_.taps; ++tap) {
      runs.push_back(block.taps[tap] != kSkippedRun ? block.taps[tap] * element_bytes : kSkippedRun);
      const int32_t* own = weights.tap_sums(tap) + block.column;
      for (int64_t i = 0; runs.back() != kSkippedRun && i < block.width; ++i) sums[i] += own[i];
    }
    std::array<const uint8_t*, kBlockRows> rows;  // NOLINT(*-member-init): written before it is read
    for (size_t i = 0; i < block.count; ++i) rows[i] = codes + block.starts[i] * element_bytes;
    ByteProduct product{
        .rows = {rows.data(), block.count}, .runs = runs, .zero = zero, .rescaling = how.from(0, block.column)};
    weights.describe(0, block.panel, 1, product);
    product.column_sums = sums.data();
    product.rescaling.stride = block.width;
    product.rescaling.reals = block.results;
    product.rescaling.residual = block.gather_residual(how.residual);
    if (how.codes != nullptr) product.rescaling.codes = reinterpret_cast<uint8_t*>(block.results);
    weights.multiplier().multiply(product);
    how.codes != nullptr ? block.scatter(how.codes) : block.scatter(how.reals);
  });
}

}  // namespace tenon::cpu
