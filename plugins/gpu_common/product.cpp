#include "product.hpp"

#include "folds.hpp"

namespace tenon::gpu {
namespace {

constexpr size_t kMore = OWN + 32;

// In steps of four elements. The first keeps sums accurate and loops short; the second keeps a slice worth its sum.
constexpr int64_t kLongestSlice = 2048;
constexpr int64_t kShortestSlice = 32;

// A smaller product takes about as long as its dispatch, whatever the kernel.
constexpr double kWorthTuningFlops = 2e5;
constexpr std::string_view kPlainKernel = "direct_32x32";

struct Sizes {
  int64_t batches;
  int64_t rows;
  int64_t vectors;
  int64_t steps;

  double flops() const { return 32 * static_cast<double>(batches * rows * vectors) * static_cast<double>(steps + 2); }
};

struct Tiling {
  const Variant* variant;
  int64_t groups;  // of one slice
  int64_t slices;
  double flops;  // with the edges' waste, and that of a device left partly idle
};

Tiling tile(const Variant& kernel, const Sizes& sizes, const Limits& limits) {
  const int64_t group = kernel.number("GROUP");
  const int64_t rows = group / kernel.number("ACROSS") * kernel.number("ROWS");
  const int64_t vectors = int64_t{kernel.number("ACROSS")} * kernel.number("VECTORS");
  const int64_t groups = sizes.batches * ceil_div(sizes.rows, rows) * ceil_div(sizes.vectors, vectors);
  // A GPU's unit needs some hundreds of invocations at once to hide its memory's latency.
  const int64_t filling = limits.compute_units * (limits.is_cpu ? 1 : ceil_div<int64_t>(512, group));
  const int64_t slices = std::max(
      {int64_t{1}, ceil_div(sizes.steps, kLongestSlice), std::min(filling / groups, sizes.steps / kShortestSlice)});
  const auto each = static_cast<double>(32 * rows * vectors * (ceil_div(sizes.steps, slices) + 1));
  return {&kernel, groups, slices, each * static_cast<double>(std::max(groups * slices, filling))};
}

Tiling quickest(Gpu& gpu, const Sizes& sizes, bool b_is_half) {
  const auto takes = [&](const Variant& kernel) {
    return kernel.number("MATRICES") == 0 || (b_is_half && gpu.limits().has_matrices);
  };
  if (const Variant* forced = gpu.options().product)
    return tile(takes(*forced) ? *forced : variant(kPlainKernel), sizes, gpu.limits());
  if (sizes.flops() < kWorthTuningFlops) return tile(variant(kPlainKernel), sizes, gpu.limits());
  const auto seconds = [&](const ProductRate& rate) {
    if (!takes(*rate.variant)) return std::numeric_limits<double>::infinity();
    return tile(*rate.variant, sizes, gpu.limits()).flops / rate.flops_per_second;
  };
  return tile(*std::ranges::min(gpu.product_rates(), {}, seconds).variant, sizes, gpu.limits());
}

// An operand's track through the slices and then the batch, in vectors.
Track batch_track(const Tensor& tensor, DimsView batch, size_t matrix_axes, int64_t slice_stride = 0) {
  if (!tensor) return {};
  const size_t rank = tensor.rank() - matrix_axes;
  Track track(tensor.offset / 4, Dims{slice_stride / 4});
  for (const int64_t stride : sdk::broadcast_strides(DimsView(tensor.dims).first(rank), tensor.strides, batch.size())) {
    track.strides.push_back(stride / 4);
  }
  return track;
}

// [slices, batch..., rows, columns], with whole vectors in each row.
Tensor allocate_sums(Recorder& recorder, const Product& product, int64_t slices) {
  Dims dims{slices};
  dims.append(product.dims);
  dims.back() = sdk::round_up<int64_t>(dims.back(), 4);
  Dims order(product.order.empty() ? 0 : 1);
  for (const int64_t axis : product.order) order.push_back(axis + 1);
  return recorder.allocate(TENON_F32, dims, order).narrowed(dims.size() - 1, 0, product.dims.back());
}

}  // namespace

int64_t Geometry::taps() const {
  int64_t count = 1;
  for (const sdk::WindowAxis& axis : window) count *= axis.kernel;
  return count;
}

void Geometry::describe(Launch& launch, const Activation& activation) const {
  if (window.size() > kMostWindowAxes) sdk::unsupported("there are more than ", kMostWindowAxes, " spatial axes");
  launch.set(OWN, {strides[0] / 4, std::bit_cast<int32_t>(activation.alpha), std::bit_cast<int32_t>(activation.beta)});
  for (size_t i = 0; i < kMostWindowAxes; ++i) {
    const bool exists = i < window.size();
    const sdk::WindowAxis axis = exists ? window[window.size() - 1 - i] : sdk::WindowAxis{.input = 1, .output = 1};
    // The farthest position must fit a word too.
    launch.set(OWN + 8 + 8 * i, {axis.output * axis.stride + axis.extent() + axis.pad_after});
    launch.set(OWN + 8 + 8 * i, {axis.input, axis.output, axis.kernel, axis.stride, axis.dilation, axis.pad_before,
                                 axis.pad_after, exists ? strides[window.size() - i] / 4 : 0});
  }
}

Tensor multiply(Recorder& recorder, const Product& product, const Variant* forced) {
  const size_t rank = product.dims.size();
  const DimsView batch = DimsView(product.dims).first(rank - 2);
  const int64_t tap_steps = ceil_div<int64_t>(product.channels, 4);
  const Sizes sizes{element_count(batch), product.dims[rank - 2], ceil_div<int64_t>(product.dims.back(), 4),
                    product.geometry.taps() * tap_steps};
  const Tiling tiling = forced != nullptr ? tile(*forced, sizes, recorder.gpu().limits())
                                          : quickest(recorder.gpu(), sizes, product.b_is_half);
  const int64_t slice_steps = ceil_div(sizes.steps, tiling.slices);
  const Tensor sums = allocate_sums(recorder, product, tiling.slices);
  Tensor result = sums.narrowed(0, 0, 1).viewed_as(product.dims).value();

  const bool whole = tiling.slices == 1;
  const Tensor& residual = product.residual;
  // The kernel reads a residual where it writes, in whole vectors.
  const bool lines_up =
      residual && residual.offset % 4 == 0 && product.dims.back() % 4 == 0 && residual.has_strides(result.strides);
  const bool finishes = whole && (!residual || lines_up);
  const Tensor bias = whole ? product.bias : Tensor();

  Launch launch(*tiling.variant);
  Dims walked{tiling.slices};
  walked.append(batch);
  Dims first_steps(walked.size());
  first_steps[0] = slice_steps;
  launch.walk(walked, {batch_track(result, batch, 2, sums.strides[0]),
                       batch_track(product.a, batch, 0),
                       batch_track(product.b, batch, 2),
                       batch_track(bias, batch, 2),
                       {0, first_steps}});
  product.geometry.describe(launch, product.activation);
  launch.set(kMore, {sizes.rows, sizes.vectors, sizes.steps, slice_steps, std::max<int64_t>(tap_steps, 1),
                     product.b.strides[product.b.rank() - 2] / 4, sums.strides[rank - 1] / 4, bias ? 1 : 0,
                     finishes && residual ? 1 : 0, residual.offset / 4});
  launch.kernel.constants[0] = (finishes ? product.activation.op : OP_COPY) | (product.b_is_half ? 16 : 0);
  launch.inputs = {product.a.storage, product.b.storage, bias.storage, finishes ? residual.storage : kNoStorage};
  launch.result = sums.storage;
  launch.groups = tiling.groups * tiling.slices;
  launch.flops = sizes.flops();
  recorder.launch(launch);
  if (finishes) return result;

  const Tensor total = fold(recorder, sums, sdk::axis_set(Dims{0}, rank + 1), OP_ADD).viewed_as(product.dims).value();
  Chain rest(recorder, product.dims);
  rest.then(OP_COPY, TENON_F32, total);
  if (!whole && product.bias) rest.then(OP_ADD, TENON_F32, {}, product.bias);
  if (residual) rest.then(OP_ADD, TENON_F32, {}, residual);
  return rest.then(product.activation).finish(TENON_F32);
}

}  // namespace tenon::gpu
