// Shape rules of the ops that move elements.
#include "graph/shapes/context.hpp"
#include "tenon/sdk/indexing.hpp"
#include "tenon/sdk/slice.hpp"

namespace tenon::core::shape_rules {

void transpose(ShapeContext& context) {
  const DimsView dims = context.dims(0);
  context.set(sdk::permute(dims, sdk::permutation(context.node().integers("perm"), dims.size())));
}

void concatenate(ShapeContext& context) {
  Dims result = context.dims(0);
  const size_t axis = sdk::normalize_axis(context.node().integer("axis"), result.size());
  for (size_t input = 1; input < context.node().inputs.size(); ++input)
    result = sdk::concat_shape(result, context.dims(input), axis);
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
  const Dims sizes = context.has(1) ? context.sizes(1) : sdk::equal_parts(dims[axis], count);
  if (sdk::all_known(sizes) && dims[axis] != kUnknown) sdk::check_parts(dims[axis], sizes);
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

}  // namespace tenon::core::shape_rules
