// Shape rules of the ops that use or find indexes.
#include "tenon/sdk/indexing.hpp"

#include "graph/shapes/context.hpp"

namespace tenon::core::shape_rules {
namespace {

void expect_indexes_within(const ShapeContext& context) {
  const DimsView indices = context.dims(1);
  const DimsView data = context.dims(0);
  const size_t axis = sdk::normalize_axis(context.node().integer("axis"), data.size());
  bool fits = indices.size() == data.size();
  for (size_t i = 0; fits && i < data.size(); ++i) fits = i == axis || data[i] == kUnknown || indices[i] <= data[i];
  if (!fits) context.reject(1, "a shape within " + sdk::shape_text(data));
}

Dims shape_of_tuples(const ShapeContext& context, int64_t batch_dims) {
  if (context.dims(1, 1).back() == kUnknown) throw NotKnownYet();
  return sdk::index_tuples(context.dims(0, 1), context.dims(1), batch_dims).shape();
}

}  // namespace

void gather(ShapeContext& context) {
  const DimsView data = context.dims(0);
  const size_t axis = sdk::normalize_axis(context.node().integer("axis"), data.size());
  Dims result = data.first(axis);
  result.append(context.dims(1));
  result.append(data.subspan(axis + 1));
  context.set(result);
}

void as_lowered(ShapeContext& context);

// The usual form is rows of bytes.
void gather_block_quantized(ShapeContext& context) {
  const Node& node = context.node();
  const Value& data = context.value(0);
  const int64_t bits = node.integer("bits");
  const int64_t block = node.integer("block_size");
  if (block < 1 || block > INT32_MAX) invalid("block_size is ", block);
  if (data.dtype != TENON_U8 || !data.has_shape() || data.dims.size() != 2 || (bits != 2 && bits != 4 && bits != 8) ||
      sdk::normalize_axis(node.integer("gather_axis"), 2) != 0 ||
      sdk::normalize_axis(node.integer("quantize_axis"), 2) != 1)
    return as_lowered(context);
  const int64_t width = sdk::element_count(Dims{data.dims[1], 8 / bits});
  const int64_t blocks = sdk::ceil_div(width, block);
  context.expect_shape(2, {data.dims[0], blocks});
  context.expect_shape(3, {data.dims[0], sdk::ceil_div(blocks, 8 / bits)});
  Dims result = context.dims(1);
  result.push_back(width);
  context.set(result);
}

void gather_elements(ShapeContext& context) {
  context.set(context.dims(1));
  expect_indexes_within(context);
}

void gather_nd(ShapeContext& context) { context.set(shape_of_tuples(context, context.node().integer("batch_dims"))); }

void scatter_elements(ShapeContext& context) {
  context.set(context.dims(0));
  expect_indexes_within(context);
  context.expect_shape(2, context.dims(1));
}

void scatter_nd(ShapeContext& context) {
  context.set(context.dims(0));
  context.expect_shape(2, shape_of_tuples(context, 0));
}

void segment_sum(ShapeContext& context) {
  context.expect_count(2, 1);
  context.set(sdk::segment_shape(context.dims(0), context.dims(1), context.sizes(2)[0]));
}

void top_k(ShapeContext& context) {
  Dims dims = context.dims(0);
  int64_t& size = dims[sdk::normalize_axis(context.node().integer("axis"), dims.size())];
  context.expect_count(1, 1);
  const int64_t count = context.value(1).has_shape() ? context.sizes(1)[0] : kUnknown;
  if (size != kUnknown && count > size) invalid("K is ", count, ", and the axis has ", size, " elements");
  size = count;
  context.set(dims);
  context.set(dims, 1);
}

void non_zero(ShapeContext& context) {
  context.set_rank(2);
  context.set(Dims{static_cast<int64_t>(context.dims(0).size()), kUnknown});
}

void unique(ShapeContext& context) {
  for (size_t output = 1; output <= 3; ++output) context.set(Dims{kUnknown}, output);
  if (!context.node().has("axis")) return context.set_rank(1);
  Dims dims = context.dims(0);
  dims[sdk::normalize_axis(context.node().integer("axis"), dims.size())] = kUnknown;
  context.set(dims);
}

void non_max_suppression(ShapeContext& context) {
  context.set(Dims{kUnknown, 3});
  context.expect_shape(0, {context.size(1, 0, 3), context.size(1, 2, 3), 4});
  for (size_t input = 2; input <= 4; ++input) context.expect_count(input, 1);
}

}  // namespace tenon::core::shape_rules
