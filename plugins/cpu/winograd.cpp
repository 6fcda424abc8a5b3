#include "winograd.hpp"

#include <atomic>
#include <utility>

namespace tenon::cpu {
namespace {

constexpr int64_t kSide = 4;
constexpr int64_t kCacheLine = 16;
constexpr int64_t kLeastTiles = 30;
constexpr int64_t kSliceDepth = 64;

int64_t tiles_along(const sdk::WindowAxis& axis) {
  const int64_t group = kSide * axis.dilation;
  return axis.output / group * axis.dilation + std::min(axis.output % group, axis.dilation);
}

int64_t first_output(const sdk::WindowAxis& axis, int64_t tile) {
  return tile / axis.dilation * kSide * axis.dilation + tile % axis.dilation;
}

int64_t tile_count(const View& x, const sdk::Window& window) {
  return x.dims[0] * tiles_along(window[0]) * tiles_along(window[1]);
}

// A block's inputs and sums should stay in the second-level cache, but each block transforms the filters again.
int64_t block_size(const Context& context, int64_t tiles, const WeightShape& shape) {
  const int64_t tile_bytes = kWinogradPoints * 4 * (shape.channels + shape.panel_width);
  const int64_t fitting =
      std::clamp<int64_t>(context.settings().cache_bytes / 2 / tile_bytes, kLeastTiles, kMostWinogradTiles);
  const int64_t workers = context.worker_count();
  int64_t blocks = ceil_div(tiles, fitting);
  if (shape.panels() % workers != 0 || blocks > 1)
    blocks = std::max(blocks, std::min(sdk::round_up(blocks, workers), tiles / 6));
  return ceil_div(tiles, blocks);
}

}  // namespace

double Winograd::relative_cost(const Context& context, const View& x, const sdk::Window& window,
                               const WeightShape& shape) {
  const auto suits = [](const sdk::WindowAxis& axis) { return axis.kernel == 3 && axis.stride == 1; };
  if (!context.settings().uses_winograd || window.size() != 2 || !std::ranges::all_of(window, suits)) return INFINITY;
  if (shape.matrices != 1 || shape.per_word != 1 || x.strides[1] != 1 || shape.channels < 8) return INFINITY;
  // In multiply-adds, with the transforms counted by the time that they take.
  const auto tiles = static_cast<double>(tile_count(x, window));
  const auto channels = static_cast<double>(shape.channels);
  const auto columns = static_cast<double>(shape.columns);
  const double ours = channels * columns * (42 * std::max(tiles, 3.0) + 120) + 250 * tiles * (channels + columns);
  return ours / (9 * channels * columns * static_cast<double>(x.dims[0] * window[0].output * window[1].output));
}

Winograd::Winograd(const Context& context, View x, const sdk::Window& window, const WeightShape& shape,
                   Scratch& scratch)
    : context_(context),
      x_(std::move(x)),
      down_(window[0]),
      across_(window[1]),
      shape_(shape),
      tiles_(tile_count(x_, window)),
      block_(block_size(context, tiles_, shape)),
      slice_depth_(std::min(shape.channels, kSliceDepth)),
      zeros_(scratch.take<float>(Dims{shape.channels})),
      blocks_held_(scratch.take<int64_t>(Dims{context.worker_count()})) {
  // An odd number of lines between points keeps them out of each other's cache sets.
  const auto matrices = [&](int64_t width) {
    const int64_t row_stride = width;
    return WinogradMatrices{nullptr, row_stride, (ceil_div(block_ * row_stride, kCacheLine) | 1) * kCacheLine};
  };
  inputs_ = matrices(sdk::round_up(shape.channels, kCacheLine));
  sums_ = matrices(shape.panel_width);
  const int64_t inputs_size = kWinogradPoints * inputs_.point_stride;
  const int64_t sums_size = kWinogradPoints * sums_.point_stride;
  filters_size_ = sdk::round_up(6 * (slice_depth_ + 1) * shape.panel_width, kCacheLine);
  const int64_t widened_size =
      shape.coding.bits != 0 ? sdk::round_up(shape.depth() * shape.panel_width, kCacheLine) : 0;
  worker_stride_ = inputs_size + sums_size + filters_size_ + widened_size;
  inputs_.data = scratch.take<float>(Dims{context.worker_count(), worker_stride_});
  sums_.data = inputs_.data != nullptr ? inputs_.data + inputs_size : nullptr;
  filters_ = inputs_.data != nullptr ? sums_.data + sums_size : nullptr;
}

bool Winograd::run(const float* panels, const Target& target) const {
  std::fill_n(zeros_, shape_.channels, 0.0F);
  std::fill_n(blocks_held_, context_.worker_count(), -1);
  std::atomic<bool> is_finite = true;
  const int64_t panel_count = shape_.panels();
  const auto cost = static_cast<double>(2 * kWinogradPoints * (block_ + 4) * shape_.channels);
  context_.parallel_for(ceil_div(tiles_, block_) * panel_count, cost, [&](int64_t begin, int64_t end, int64_t worker) {
    WinogradMatrices inputs = inputs_;
    WinogradMatrices sums = sums_;
    inputs.data += worker * worker_stride_;
    sums.data += worker * worker_stride_;
    for (int64_t item = begin; item < end; ++item) {
      const int64_t first = item / panel_count * block_;
      const int64_t count = std::min(block_, tiles_ - first);
      if (std::exchange(blocks_held_[worker], first) != first) spread_inputs(first, count, inputs);
      const float* panel = panels + item % panel_count * shape_.panel_size();
      const int64_t column = item % panel_count * shape_.panel_width;
      float* filters = filters_ + worker * worker_stride_;
      const float* lines = panel + shape_.panel_width;
      if (shape_.coding.bits != 0) {
        context_.kernels().widen_panel(panel, shape_.depth(), shape_.coding.is_bf16, filters + filters_size_);
        lines = filters + filters_size_;
      }
      context_.kernels().winograd_multiply({inputs, count, shape_.channels, lines,
                                            std::min(shape_.panel_width, shape_.columns - column), slice_depth_,
                                            filters, sums});
      if (!gather_outputs(first, count, sums, panel, column, target)) is_finite = false;
    }
  });
  return is_finite;
}

Winograd::Corner Winograd::corner_of(int64_t tile) const {
  const int64_t width = tiles_along(across_);
  const int64_t height = tiles_along(down_);
  return {tile / width / height, first_output(down_, tile / width % height), first_output(across_, tile % width)};
}

void Winograd::spread_inputs(int64_t first, int64_t count, const WinogradMatrices& inputs) const {
  std::array<const float*, kWinogradPoints> pixels{};
  for (int64_t tile = 0; tile < count; ++tile) {
    const Corner corner = corner_of(first + tile);
    const float* image = x_.as<float>() + corner.image * x_.strides[0];
    auto* pixel = pixels.data();
    for (int64_t y = corner.y - down_.pad_before, bottom = y + 6 * down_.dilation; y < bottom; y += down_.dilation) {
      for (int64_t x = corner.x - across_.pad_before, right = x + 6 * across_.dilation; x < right;
           x += across_.dilation) {
        const bool is_inside = y >= 0 && y < down_.input && x >= 0 && x < across_.input;
        *pixel++ = is_inside ? image + y * x_.strides[2] + x * x_.strides[3] : zeros_;
      }
    }
    context_.kernels().winograd_input(pixels, shape_.channels, inputs.data + tile * inputs.row_stride,
                                      inputs.point_stride);
  }
}

bool Winograd::gather_outputs(int64_t first, int64_t count, const WinogradMatrices& sums, const float* bias,
                              int64_t column, const Target& target) const {
  bool is_finite = true;
  for (int64_t tile = 0; tile < count; ++tile) {
    const Corner corner = corner_of(first + tile);
    const int64_t at = ((corner.image * down_.output + corner.y) * across_.output + corner.x) * shape_.columns + column;
    is_finite &= context_.kernels().winograd_output(
        {.sums = sums.data + tile * sums.row_stride,
         .point_stride = sums.point_stride,
         .bias = bias,
         .columns = std::min(shape_.panel_width, shape_.columns - column),
         .c = target.data + at,
         .residual = target.residual != nullptr ? target.residual + at : nullptr,
         .row_stride = down_.dilation * across_.output * shape_.columns,
         .pixel_stride = across_.dilation * shape_.columns,
         .height = std::min(kSide, ceil_div(down_.output - corner.y, down_.dilation)),
         .width = std::min(kSide, ceil_div(across_.output - corner.x, across_.dilation)),
         .activation = target.activation});
  }
  return is_finite;
}

}  // namespace tenon::cpu
