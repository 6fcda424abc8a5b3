// Resize, one axis at a time, by taps that are listed at bind.
#include "tenon/sdk/resize.hpp"

#include "op_table.hpp"

namespace tenon::gpu {
namespace {

constexpr int64_t kMostTaps = 8192;

Tensor resample(Frame& frame, const Tensor& x, size_t axis, int64_t size, const sdk::ResizeFilter& filter,
                float outside) {
  const Dims taps{size, filter.width()};
  if (taps[1] > kMostTaps) sdk::unsupported("a filter has more than ", kMostTaps, " taps");
  Dims dims = x.dims;
  dims[axis] = size;
  Tensor y = frame.allocate(TENON_F32, dims, x.memory_order());
  std::vector<int32_t> indexes(static_cast<size_t>(element_count(taps)));
  std::vector<float> weights(indexes.size());
  filter.list_taps(indexes.data(), weights.data());
  Dims first_taps(x.rank());
  first_taps[axis] = taps[1];

  Launch launch(variant("resample"));
  launch.walk(dims, {y, x.narrowed(axis, 0, size, 0), {0, first_taps}});
  launch.set(OWN, {taps[1], x.strides[axis], std::bit_cast<int32_t>(outside)});
  launch.inputs = {x.storage, frame.table(TENON_I32, taps, indexes.data()).storage,
                   frame.table(TENON_F32, taps, weights.data()).storage, kNoStorage};
  launch.result = y.storage;
  launch.cover_elements(kFlopsPerAccess * static_cast<double>(taps[1] + 1));
  frame.launch(launch);
  return y;
}

void build_resize(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    const auto reals = [&](ValueId value) {
      return value != kNoValue ? sdk::reals_of(frame.graph().dtype(value), frame.contents(value), frame.dims(value))
                               : sdk::Reals();
    };
    Tensor x = frame.get(node.input(0));
    const auto axes =
        sdk::resize_axes(node, x.dims, reals(node.input(1)), reals(node.input(2)), frame.integers(node.input(3)));
    for (size_t axis = axes.size(); axis-- > 0;) {
      const sdk::ResizeFilter filter(node, axes[axis]);
      if (!filter.changes_nothing())
        x = resample(frame, x, axis, axes[axis].output, filter, node.real("extrapolation_value"));
    }
    return x;
  });
}

}  // namespace

void add_resize_ops(OpTable& table) { table["Resize"] = {19, only_f32, build_resize}; }

}  // namespace tenon::gpu
