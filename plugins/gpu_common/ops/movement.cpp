// Ops that rearrange elements. Most only make a view, which the next kernel reads through.
#include "kernels/folds.hpp"
#include "kernels/resample.hpp"
#include "ops/channels_last.hpp"
#include "ops/op_table.hpp"
#include "tenon/sdk/slice.hpp"

namespace tenon::gpu {
namespace {

using Move = Tensor (*)(Frame& frame, NodeView node, const Tensor& x);

template <Move Function>
void build(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  if (node.op() == "Pad") builder.read(node.input(2));
  builder.compute(node.output(), [=](Frame& frame) { return Function(frame, node, frame.get(node.input(0))); });
}

// Whether it only merges an image's axes of space, as after a pixel shuffle, and the channels lie within those.
bool shuffles_pixels(const Tensor& x, DimsView dims) {
  return x.dtype() == TENON_F32 && dims.size() > 2 && x.rank() > dims.size() && x.dims[0] == dims[0] &&
         x.dims[1] == dims[1] && x.dims[1] % 4 == 0 && x.strides[1] != 0 && x.strides[1] < x.strides[2];
}

void build_reshape(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  const std::optional<NodeView> concat = concatenation_of(builder, node.output());
  builder.compute(node.output(), [=](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    const DimsView dims = frame.dims(node.output());
    if (!shuffles_pixels(x, dims) || x.viewed_as(dims) ||
        std::ranges::count(frame.graph().outputs(), node.output()) != 0)
      return reshape(frame, x, dims);
    const bool stays_wide = !x.type.is_half && frame.type_for(node.output(), true).is_half;
    Tensor y = concat && !stays_wide ? place_within(frame, *concat, node.output()) : Tensor();
    if (!y) y = allocate_image(frame, x.type, dims);
    copy(frame, x, y.viewed_as(x.dims).value());
    return y;
  });
}

Tensor transposed(Frame& /*frame*/, NodeView node, const Tensor& x) {
  return x.permuted(sdk::permutation(node.integers("perm"), x.rank()));
}

Tensor expanded(Frame& frame, NodeView node, const Tensor& x) { return x.broadcast_to(frame.dims(node.output())); }

Tensor sliced(Frame& frame, NodeView node, const Tensor& x) {
  const auto list = [&](size_t input) { return frame.integers(node.input(input)); };
  const auto ranges = sdk::slice_axes(x.dims, list(1), list(2), list(3), list(4));
  Tensor part = x;
  for (size_t i = 0; i < ranges.size(); ++i) part = part.narrowed(i, ranges[i].start, ranges[i].count, ranges[i].step);
  return part;
}

// Each axis becomes two: the repeat, and the position within it.
Tensor tiled(Frame& frame, NodeView node, const Tensor& x) {
  const DimsView dims = frame.dims(node.output());
  Tensor repeated{x.storage, x.type, x.offset};
  for (size_t i = 0; i < x.rank(); ++i) {
    repeated.dims.append(Dims{dims[i] / x.dims[i], x.dims[i]});
    repeated.strides.append(Dims{0, x.strides[i]});
  }
  return reshape(frame, repeated, dims);
}

Tensor padded(Frame& frame, NodeView node, const Tensor& x) {
  const DimsView dims = frame.dims(node.output());
  const auto pads = sdk::pad_axes(x.rank(), frame.integers(node.input(1)), frame.integers(node.input(3)));
  Tensor kept = x;
  for (size_t i = 0; i < pads.size(); ++i) {
    const int64_t cropped = std::max<int64_t>(-pads[i].before, 0);
    kept = kept.narrowed(i, cropped, std::max<int64_t>(x.dims[i] - cropped + std::min<int64_t>(pads[i].after, 0), 0));
  }
  const auto before = [&](size_t axis) { return std::max<int64_t>(pads[axis].before, 0); };
  const std::string_view mode = node.text("mode");
  const bool is_constant = mode == "constant";
  Operand value = node.input(2) != kNoValue && is_constant ? operand_of(frame, node.input(2)) : Operand::whole(0);
  std::vector<AxisTaps> axes;
  for (size_t i = 0; i < pads.size(); ++i) {
    if (kept.dims[i] == dims[i]) continue;
    AxisTaps& taps =
        axes.emplace_back(AxisTaps{.axis = i, .weights = std::vector<float>(static_cast<size_t>(dims[i]), 1)});
    for (int64_t at = -before(i); at < dims[i] - before(i); ++at) {
      const int64_t source = !is_constant                   ? sdk::padding_source(mode, at, kept.dims[i])
                             : at >= 0 && at < kept.dims[i] ? at
                                                            : -1;
      taps.indexes.push_back(static_cast<int32_t>(source));
    }
  }
  if (axes.empty() || (x.dtype() == TENON_F32 && !value.tensor))
    return resample(frame, kept, axes, std::bit_cast<float>(static_cast<int32_t>(value.bits)));
  if (!is_constant) {
    for (const AxisTaps& taps : axes)
      kept =
          gather_along(frame, kept, taps.axis, frame.table(TENON_I32, dims.subspan(taps.axis, 1), taps.indexes.data()));
    return kept;
  }
  Tensor y = frame.allocate(x.type, dims, x.memory_order());
  if (value.tensor) value.tensor = value.tensor.viewed_as({}).value();
  copy(frame, value, y);
  Tensor inside = y;
  for (size_t i = 0; i < pads.size(); ++i) inside = inside.narrowed(i, before(i), kept.dims[i]);
  copy(frame, kept, inside);
  return y;
}

Tensor triangle(Frame& frame, NodeView node, const Tensor& x) {
  const DimsView matrix = DimsView(x.dims).last(2);
  const Operand diagonal = Operand::whole(node.input(1) != kNoValue ? frame.integers(node.input(1))[0] : 0);
  const Operand above = Operand::position(matrix, Dims{-1, 1});
  const bool upper = node.integer("upper") != 0;
  return Chain(frame, x.dims)
      .then(OP_LESS_EQUAL, TENON_I64, upper ? diagonal : above, upper ? above : diagonal)
      .then(OP_WHERE, TENON_BOOL, {}, x, Operand::whole(0))
      .finish(x.type);
}

void build_concat(Builder& builder, NodeView node) {
  for (const ValueId input : node.inputs()) builder.read(input);
  builder.compute(node.output(), [=](Frame& frame) {
    const auto is_half = [&](ValueId input) { return frame.get(input).type.is_half; };
    // A convolution may have made it already, and written its own part there.
    Tensor y = frame.has(node.output())
                   ? frame.get(node.output())
                   : frame.allocate(frame.type_for(node.output(), std::ranges::all_of(node.inputs(), is_half)),
                                    frame.dims(node.output()), frame.get(node.input(0)).memory_order());
    const size_t axis = sdk::normalize_axis(node.integer("axis"), y.rank());
    int64_t start = 0;
    for (const ValueId input : node.inputs()) {
      const Tensor from = frame.get(input);
      const Tensor to = y.narrowed(axis, start, from.dims[axis]);
      if (from.storage != to.storage || from.offset != to.offset) copy(frame, from, to);
      start += from.dims[axis];
    }
    return y;
  });
}

void build_split(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.add_step({node.outputs().begin(), node.outputs().end()}, [=](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    const size_t axis = sdk::normalize_axis(node.integer("axis"), x.rank());
    int64_t start = 0;
    for (const ValueId output : node.outputs()) {
      frame.set(output, x.narrowed(axis, start, frame.dims(output)[axis]));
      start += frame.dims(output)[axis];
    }
  });
}

}  // namespace

void add_movement_ops(OpTable& table) {
  for (const char* op : {"Reshape", "Flatten", "Squeeze", "Unsqueeze"}) table[op] = {25, any_type, build_reshape};
  table["Transpose"] = {25, any_type, build<transposed>};
  table["Expand"] = {13, any_type, build<expanded>};
  table["Slice"] = {13, any_type, build<sliced>};
  table["Tile"] = {13, any_type, build<tiled>};
  table["Pad"] = {25, any_type, build<padded>};
  table["Trilu"] = {14, any_type, build<triangle>};
  table["Concat"] = {13, any_type, build_concat};
  table["Split"] = {18, any_type, build_split};
}

}  // namespace tenon::gpu
