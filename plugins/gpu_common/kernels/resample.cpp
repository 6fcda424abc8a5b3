#include "kernels/resample.hpp"

#include "kernels/fours.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/resample.h"
TENON_KERNEL_INTERFACE(ResampleKernel, RESAMPLE_BINDINGS, RESAMPLE_CONSTANTS, ResampleParameters);

constexpr int64_t kMostJointTaps = 16;

Tensor resample_together(Recorder& recorder, Tensor x, std::span<const AxisTaps> axes, float outside) {
  // The first tap serves as an axis that isn't there.
  std::vector<int32_t> indexes{0};
  std::vector<float> weights{1};
  std::array<WalkOperand, 2> first_taps;
  std::array<Taps, 2> taps{Taps{1, 0}, Taps{1, 0}};
  const Dims order = x.memory_order();
  for (size_t i = 0; i < axes.size(); ++i) {
    const AxisTaps& each = axes[i];
    first_taps.at(i) = {std::ssize(indexes), Dims(x.rank())};
    first_taps.at(i).strides[each.axis] = each.width;
    taps.at(i) = {each.width, x.strides[each.axis]};
    x = x.narrowed(each.axis, 0, std::ssize(each.indexes) / each.width, 0);
    indexes.insert(indexes.end(), each.indexes.begin(), each.indexes.end());
    weights.insert(weights.end(), each.weights.begin(), each.weights.end());
  }
  Tensor y = recorder.allocate(x.type, x.dims, order);
  std::optional<size_t> axis = axis_of_fours(x);
  if (axis && (axis != axis_of_fours(y) || taps[0].stride % 4 != 0 || taps[1].stride % 4 != 0)) axis.reset();
  const int64_t tap_count = int64_t{taps[0].count} * taps[1].count;

  Launch<ResampleKernel> launch("resample");
  launch.bindings = {x, recorder.table(TENON_I32, Dims{std::ssize(indexes)}, indexes.data()),
                     recorder.table(TENON_F32, Dims{std::ssize(weights)}, weights.data()), y};
  launch.constants = {
      .x_format = format_in_fours(x, axis),
      .result_format = format_of(y),
      .in_fours = axis ? 1 : 0,
      .only_copies = tap_count == 1 && std::ranges::count(weights, 1.0F) == std::ssize(weights) ? 1 : 0};
  launch.parameters = {.outer = taps[1], .inner = taps[0], .outside = outside};
  const Tensor to = in_fours(y, axis);
  launch.walk(to.dims, {to, in_fours(x, axis), first_taps[1], first_taps[0]});
  launch.cover_walk(kFlopsPerAccess * static_cast<double>((axis ? 4 : 1) * (tap_count + 1)));
  recorder.launch(launch);
  return y;
}

}  // namespace

Tensor resample(Recorder& recorder, Tensor x, std::span<const AxisTaps> axes, float outside) {
  while (!axes.empty()) {
    const size_t count = axes.size() > 1 && axes[0].width * axes[1].width <= kMostJointTaps ? 2 : 1;
    x = resample_together(recorder, x, axes.first(count), outside);
    axes = axes.subspan(count);
  }
  return x;
}

}  // namespace tenon::gpu
