// Ops that fill new tensors.
#include "ops/op_table.hpp"

namespace tenon::gpu {
namespace {

void build_constant_of_shape(Builder& builder, NodeView node) {
  builder.compute(node.output(), [=](Frame& frame) {
    const tenon_view& value = node.tensor("value");
    return frame.table(value.dtype, {}, value.data).broadcast_to(frame.dims(node.output()));
  });
}

void build_range(Builder& builder, NodeView node) {
  builder.compute(node.output(), [=](Frame& frame) {
    const DimsView dims = frame.dims(node.output());
    const tenon_dtype dtype = frame.graph().dtype(node.output());
    return Chain(frame, dims)
        .then(dtype == TENON_F32 ? OP_TO_F32 : OP_TO_I64, TENON_I64, Operand::position(dims, Dims{1}))
        .then(OP_MUL, dtype, {}, operand_of(frame, node.input(2)))
        .then(OP_ADD, dtype, {}, operand_of(frame, node.input(0)))
        .finish(dtype);
  });
}

void build_one_hot(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.read(node.input(2));
  builder.compute(node.output(), [=](Frame& frame) {
    const DimsView dims = frame.dims(node.output());
    const size_t axis = sdk::normalize_axis(node.integer("axis"), dims.size());
    Dims others = dims;
    others[axis] = 1;
    Dims along(dims.size());
    along[axis] = 1;
    const Tensor indexes = reshape(frame, frame.get(node.input(0)), others);
    const Tensor values = reshape(frame, frame.get(node.input(2)), Dims{2});
    return Chain(frame, dims)
        .then(OP_TO_I64, indexes.dtype(), indexes)
        .then(OP_ONE_HOT, TENON_I64, {}, Operand::position(dims, along), Operand::whole(dims[axis]))
        .then(OP_WHERE, TENON_BOOL, {}, values.narrowed(0, 1, 1), values.narrowed(0, 0, 1))
        .finish(values.dtype());
  });
}

void build_random(Builder& builder, NodeView node) {
  builder.read(node.input(1));
  builder.compute(node.output(), [=](Frame& frame) {
    const DimsView dims = frame.dims(node.output());
    const Tensor key = reshape(frame, frame.get(node.input(1)), {});
    return Chain(frame, dims)
        .then(OP_RANDOM, TENON_I64, Operand::position(dims, sdk::dense_strides(dims)), key)
        .finish(TENON_F32);
  });
}

}  // namespace

void add_generation_ops(OpTable& table) {
  table["ConstantOfShape"] = {25, any_type, build_constant_of_shape};
  table["Range"] = {11, foldable, build_range};
  table["tenon.Random"] = {1, any_type, build_random};
  table["OneHot"] = {11, foldable, build_one_hot};
}

}  // namespace tenon::gpu
