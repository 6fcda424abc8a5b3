// Ops that fold axes, or scan one.
#include "kernels/folds.hpp"
#include "kernels/lines.hpp"
#include "ops/op_table.hpp"

namespace tenon::gpu {
namespace {

// What folding nothing gives.
Operand identity(int op, tenon_dtype dtype) {
  if (op == OP_ADD || (op == OP_MAX && dtype == TENON_BOOL)) return Operand::whole(0);
  if (op == OP_MUL || dtype == TENON_BOOL) return dtype == TENON_F32 ? Operand(1.0F) : Operand::whole(1);
  if (dtype == TENON_F32) return std::numeric_limits<float>::infinity() * (op == OP_MIN ? 1.0F : -1.0F);
  const int64_t most = dtype == TENON_I64 ? INT64_MAX : INT32_MAX;
  return Operand::whole(op == OP_MIN ? most : -most - 1);
}

template <int Code, bool IsMean = false>
void build_reduce(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    const DimsView dims = frame.dims(node.output());
    const auto axes =
        sdk::reduced_axes(frame.integers(node.input(1)), x.rank(), node.integer("noop_with_empty_axes") != 0);
    if (x.count() == 0) {
      const Operand nothing = IsMean ? std::numeric_limits<float>::quiet_NaN() : identity(Code, x.dtype());
      return Chain(frame, dims).then(OP_COPY, x.dtype(), nothing).finish(x.dtype());
    }
    if (x.dtype() == TENON_F32 && x.count() > element_count(dims) && (Code == OP_ADD || Code == OP_MAX)) {
      const int operation = Code == OP_MAX ? LINES_MAX : IsMean ? LINES_MEAN : LINES_SUM;
      if (const std::optional<Tensor> y = reduce(frame, {operation, x, axes, TENON_F32}))
        return reshape(frame, *y, dims);
    }
    Tensor y = reshape(frame, fold(frame, x, axes, Code), dims);
    const int64_t length = x.count() / y.count();
    return IsMean ? Chain(frame, dims).then(OP_DIV, x.dtype(), y, static_cast<float>(length)).finish(x.dtype()) : y;
  });
}

// Finds the extreme, and then the first or last position that has it.
template <int Code>
void build_arg(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    const sdk::AxisSet axes = sdk::axis_set(Dims{node.integer("axis")}, x.rank());
    Dims along;
    for (const uint8_t folded : axes) along.push_back(folded);
    const bool last = node.integer("select_last_index") != 0;
    const Tensor extreme = fold(frame, x, axes, Code);
    const Tensor positions =
        Chain(frame, x.dims)
            .then(OP_SAME, x.dtype(), x, extreme)
            .then(OP_WHERE, TENON_BOOL, {}, Operand::position(x.dims, along), Operand::whole(last ? -1 : INT32_MAX))
            .finish(TENON_I32);
    const Tensor found =
        reshape(frame, fold(frame, positions, axes, last ? OP_MAX : OP_MIN), frame.dims(node.output()));
    return Chain(frame, found.dims).then(OP_TO_I64, TENON_I32, found).finish(TENON_I64);
  });
}

template <int Code>
void build_scan(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    const size_t axis = sdk::normalize_axis(frame.integers(node.input(1))[0], x.rank());
    const auto directed = [&](const Tensor& tensor) {
      return node.integer("reverse") != 0 ? tensor.narrowed(axis, x.dims[axis] - 1, x.dims[axis], -1) : tensor;
    };
    Tensor y = frame.allocate(x.dtype(), x.dims, x.memory_order());
    scan(frame, directed(x), axis, Code, node.integer("exclusive") != 0, directed(y));
    return y;
  });
}

}  // namespace

void add_reduction_ops(OpTable& table) {
  table["ReduceSum"] = {13, foldable, build_reduce<OP_ADD>};
  table["ReduceMean"] = {18, only_f32, build_reduce<OP_ADD, true>};
  table["ReduceProd"] = {18, foldable, build_reduce<OP_MUL>};
  table["ReduceMax"] = {20, foldable, build_reduce<OP_MAX>};
  table["ReduceMin"] = {20, foldable, build_reduce<OP_MIN>};
  table["ArgMax"] = {13, computable, build_arg<OP_MAX>};
  table["ArgMin"] = {13, computable, build_arg<OP_MIN>};
  table["CumSum"] = {14, foldable, build_scan<OP_ADD>};
  table["CumProd"] = {26, foldable, build_scan<OP_MUL>};
}

}  // namespace tenon::gpu
