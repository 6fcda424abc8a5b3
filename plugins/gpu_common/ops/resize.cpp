// Resize, by taps that are listed at bind.
#include "tenon/sdk/resize.hpp"

#include "kernels/resample.hpp"
#include "ops/op_table.hpp"

namespace tenon::gpu {
namespace {

constexpr int64_t kMostTaps = 8192;

AxisTaps taps_of(const sdk::ResizeFilter& filter, size_t axis, int64_t size) {
  if (filter.width() > kMostTaps) sdk::unsupported("a filter has more than ", kMostTaps, " taps");
  const auto count = static_cast<size_t>(element_count(Dims{size, filter.width()}));
  AxisTaps taps{axis, filter.width(), std::vector<int32_t>(count), std::vector<float>(count)};
  filter.list_taps(taps.indexes.data(), taps.weights.data());
  return taps;
}

void build_resize(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    const auto reals = [&](ValueId value) {
      return value != kNoValue ? sdk::reals_of(frame.graph().dtype(value), frame.contents(value), frame.dims(value))
                               : sdk::Reals();
    };
    const Tensor x = frame.get(node.input(0));
    const auto axes =
        sdk::resize_axes(node, x.dims, reals(node.input(1)), reals(node.input(2)), frame.integers(node.input(3)));
    std::vector<AxisTaps> changed;
    for (size_t axis = axes.size(); axis-- > 0;) {
      const sdk::ResizeFilter filter(node, axes[axis]);
      if (!filter.changes_nothing()) changed.push_back(taps_of(filter, axis, axes[axis].output));
    }
    return resample(frame, x, changed, node.real("extrapolation_value"));
  });
}

}  // namespace

void add_resize_ops(OpTable& table) { table["Resize"] = {19, only_f32, build_resize}; }

}  // namespace tenon::gpu
