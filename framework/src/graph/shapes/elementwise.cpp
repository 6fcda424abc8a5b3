// Shape rules of the ops that keep or fold their input's axes.
#include "graph/shapes/context.hpp"
#include "tenon/sdk/complex.hpp"

namespace tenon::core::shape_rules {
namespace {

void set_folded(ShapeContext& context, const sdk::AxisSet& folded) {
  const DimsView dims = context.dims(0);
  const bool keep = context.node().integer("keepdims") != 0;
  Dims result;
  for (size_t i = 0; i < dims.size(); ++i) {
    if (folded[i] == 0 || keep) result.push_back(folded[i] != 0 ? 1 : dims[i]);
  }
  context.set(result);
}

}  // namespace

void same(ShapeContext& context) { context.set(context.dims(0)); }

void clip(ShapeContext& context) {
  context.expect_count(1, 1);
  context.expect_count(2, 1);
  same(context);
}

void broadcast(ShapeContext& context) {
  Dims result;
  for (size_t i = 0; i < context.node().inputs.size(); ++i) result = sdk::broadcast_shape(result, context.dims(i));
  context.set(result);
}

void along_axis(ShapeContext& context) {
  sdk::normalize_axis(context.node().integer("axis"), context.dims(0).size());
  same(context);
}

void cum_sum(ShapeContext& context) {
  context.expect_count(1, 1);
  same(context);
  sdk::normalize_axis(context.known(1)[0], context.dims(0).size());
}

void trilu(ShapeContext& context) {
  context.expect_count(1, 1);
  context.set(context.dims(0, 2));
}

void reduce(ShapeContext& context) {
  const size_t rank = context.dims(0).size();
  if (context.node().integer("keepdims") != 0) context.set_rank(rank);
  set_folded(context, sdk::reduced_axes(context.known(1), rank, context.node().integer("noop_with_empty_axes") != 0));
}

void arg_reduce(ShapeContext& context) {
  const DimsView dims = context.dims(0);
  const int64_t axis = context.node().integer("axis");
  if (dims[sdk::normalize_axis(axis, dims.size())] == 0) context.reject(0, concat("an element along axis ", axis));
  set_folded(context, sdk::axis_set(Dims{axis}, dims.size()));
}

void layer_normalization(ShapeContext& context) {
  Dims dims = context.dims(0);
  const size_t axis = sdk::normalize_axis(context.node().integer("axis"), dims.size());
  context.expect_broadcasts_to(1, dims);
  context.expect_broadcasts_to(2, dims);
  context.set(dims);
  std::fill(dims.begin() + axis, dims.end(), 1);
  context.set(dims, 1);
  context.set(dims, 2);
}

void batch_normalization(ShapeContext& context) {
  const Node& node = context.node();
  if (node.outputs.size() > 1 && node.integer("training_mode") == 0) {
    invalid("only training_mode 1 gives running statistics");
  }
  const DimsView dims = context.dims(0, 1);
  const int64_t channels = dims.size() > 1 ? dims[1] : 1;
  for (size_t i = 1; i <= 4; ++i) context.expect_count(i, channels);
  context.set(dims);
  context.set(context.dims(3), 1);
  context.set(context.dims(4), 2);
}

void bit_cast(ShapeContext& context) {
  const tenon_dtype from = context.value(0).dtype;
  const tenon_dtype to = context.output().dtype;
  if (sdk::dtype_bits(from) != sdk::dtype_bits(to) || to == TENON_STRING)
    invalid("can't read ", sdk::dtype_name(from), " as ", sdk::dtype_name(to));
  same(context);
}

void complex(ShapeContext& context) {
  context.output().dtype = sdk::complex_dtype(context.value(0).dtype);
  broadcast(context);
}

void complex_part(ShapeContext& context) {
  context.output().dtype = sdk::part_dtype(context.value(0).dtype);
  same(context);
}

void dynamic_quantize(ShapeContext& context) {
  context.set({}, 1);
  context.set({}, 2);
  same(context);
}

}  // namespace tenon::core::shape_rules
