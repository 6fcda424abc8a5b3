// Shape rules of the ops that move or pick elements.
#include "graph/shapes/context.hpp"
#include "tenon/sdk/slice.hpp"

namespace tenon::core::shape_rules {
namespace {

Dims equal_parts(int64_t size, size_t count) {
  if (size == kUnknown) return Dims(count, kUnknown);
  const auto parts = static_cast<int64_t>(count);
  Dims sizes(count, sdk::ceil_div(size, parts));
  sizes.back() = size - sizes[0] * (parts - 1);
  if (sizes.back() < 0) invalid("can't split an axis of ", size, " into ", count, " parts");
  return sizes;
}

}  // namespace

void transpose(ShapeContext& context) {
  const DimsView dims = context.dims(0);
  context.set(sdk::permute(dims, sdk::permutation(context.node().integers("perm"), dims.size())));
}

void concatenate(ShapeContext& context) {
  Dims result = context.dims(0);
  const size_t axis = sdk::normalize_axis(context.node().integer("axis"), result.size());
  for (size_t input = 1; input < context.node().inputs.size(); ++input) {
    const DimsView dims = context.dims(input);
    bool fits = dims.size() == result.size();
    for (size_t i = 0; fits && i < dims.size(); ++i) {
      if (i == axis) continue;
      fits = sdk::may_equal(result[i], dims[i]);
      result[i] = std::max(result[i], dims[i]);
    }
    if (!fits) {
      invalid("can't join ", sdk::shape_text(context.dims(0)), " and ", sdk::shape_text(dims), " along axis ", axis);
    }
    result[axis] = result[axis] == kUnknown || dims[axis] == kUnknown ? kUnknown : result[axis] + dims[axis];
    sdk::element_count(result);
  }
  context.set(result);
}

void split(ShapeContext& context) {
  const Node& node = context.node();
  const size_t count = node.outputs.size();
  Dims dims = context.dims(0);
  const size_t axis = sdk::normalize_axis(node.integer("axis"), dims.size());
  if (node.has("num_outputs") && node.integer("num_outputs") != static_cast<int64_t>(count)) {
    invalid("num_outputs is ", node.integer("num_outputs"), ", but there are ", count, " outputs");
  }
  context.expect_count(1, static_cast<int64_t>(count));
  const Dims sizes = context.has(1) ? context.sizes(1) : equal_parts(dims[axis], count);
  if (sdk::all_known(sizes) && dims[axis] != kUnknown) {
    int64_t left = dims[axis];
    for (const int64_t size : sizes) left = std::max<int64_t>(left, -1) - size;
    if (left != 0) invalid("the sizes ", sizes, " don't add up to ", dims[axis]);
  }
  for (size_t i = 0; i < count; ++i) {
    dims[axis] = sizes[i];
    context.set(dims, i);
  }
}

void slice(ShapeContext& context) {
  const DimsView dims = context.dims(0);
  context.set_rank(dims.size());
  const Dims axes = context.known(3);
  Dims result = dims;
  if (!axes.empty()) {
    for (const int64_t axis : axes) result[sdk::normalize_axis(axis, dims.size())] = kUnknown;
    context.set(result);
  }
  const auto ranges = sdk::slice_axes(dims, context.known(1), context.known(2), axes, context.known(4));
  for (size_t i = 0; i < dims.size(); ++i) result[i] = ranges[i].count;
  context.set(result);
}

void expand(ShapeContext& context) { context.set(sdk::broadcast_shape(context.dims(0), context.sizes(1))); }

void tile(ShapeContext& context) {
  Dims dims = context.dims(0);
  context.set_rank(dims.size());
  context.expect_count(1, static_cast<int64_t>(dims.size()));
  const Dims repeats = context.sizes(1);
  for (size_t i = 0; i < dims.size(); ++i) dims[i] = sdk::element_count(Dims{dims[i], repeats[i]});
  context.set(dims);
}

void pad(ShapeContext& context) {
  Dims dims = context.dims(0);
  context.set_rank(dims.size());
  context.expect_count(2, 1);
  const auto pads = sdk::pad_axes(dims.size(), context.known(1), context.known(3));
  for (size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] == kUnknown) continue;
    const int64_t kept = dims[i] + std::min<int64_t>(pads[i].before, 0) + std::min<int64_t>(pads[i].after, 0);
    const int64_t size = dims[i] + pads[i].before + pads[i].after;
    if (size < 0) invalid("the pads crop more than the ", dims[i], " elements of axis ", i);
    if (kept <= 0 && size > 0 && context.node().text("mode") != "constant") {
      invalid("axis ", i, " has no element to pad with");
    }
    dims[i] = size;
  }
  context.set(dims);
}

void gather(ShapeContext& context) {
  const DimsView data = context.dims(0);
  const size_t axis = sdk::normalize_axis(context.node().integer("axis"), data.size());
  Dims result = data.first(axis);
  result.append(context.dims(1));
  result.append(data.subspan(axis + 1));
  context.set(result);
}

void gather_elements(ShapeContext& context) {
  const DimsView indices = context.dims(1);
  context.set(indices);
  const DimsView data = context.dims(0);
  const size_t axis = sdk::normalize_axis(context.node().integer("axis"), data.size());
  bool fits = indices.size() == data.size();
  for (size_t i = 0; fits && i < data.size(); ++i) fits = i == axis || data[i] == kUnknown || indices[i] <= data[i];
  if (!fits) context.reject(1, "a shape within " + sdk::shape_text(data));
}

void gather_nd(ShapeContext& context) {
  const DimsView data = context.dims(0, 1);
  const DimsView indices = context.dims(1, 1);
  const auto batch = static_cast<size_t>(context.node().integer("batch_dims"));
  if (batch >= std::min(data.size(), indices.size())) invalid("batch_dims is out of range");
  if (indices.back() == kUnknown) throw NotKnownYet();
  const size_t picked = batch + static_cast<size_t>(indices.back());
  if (picked > data.size() || !std::ranges::equal(data.first(batch), indices.first(batch), sdk::may_equal)) {
    context.reject(1, "tuples that index " + sdk::shape_text(data));
  }
  Dims result = indices.first(indices.size() - 1);
  result.append(data.subspan(picked));
  context.set(result);
}

void non_zero(ShapeContext& context) {
  context.set_rank(2);
  context.set(Dims{static_cast<int64_t>(context.dims(0).size()), kUnknown});
}

}  // namespace tenon::core::shape_rules
