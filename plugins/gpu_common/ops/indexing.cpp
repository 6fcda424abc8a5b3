// The gathers, the scatter and TopK. The device checks each index, and a bad one fails the run.
#include "tenon/sdk/indexing.hpp"
#include "kernels/folds.hpp"
#include "ops/mat_mul.hpp"
#include "ops/op_table.hpp"

namespace tenon::gpu {
namespace {

#include "kernels/rank.h"
#include "kernels/scatter.h"
TENON_KERNEL_INTERFACE(RankKernel, RANK_BINDINGS, RANK_CONSTANTS, RankParameters);
TENON_KERNEL_INTERFACE(ScatterKernel, SCATTER_BINDINGS, SCATTER_CONSTANTS, ScatterParameters);

using Pick = Tensor (*)(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes);

template <Pick Function>
void build(Builder& builder, NodeView node) {
  builder.compute(node.output(),
                  [node, data = builder.read(node.input(0)), indexes = builder.read(node.input(1))](Frame& frame) {
                    return Function(frame, node, frame.get(data), frame.get(indexes));
                  });
}

// A table that is also a layer's weights is read where that layer has them.
template <Pick Function>
void build_lookup(Builder& builder, NodeView node) {
  const Constant tied = tied_layer_weights(builder, node.input(0));
  if (!tied) return build<Function>(builder, node);
  builder.compute(node.output(), [node, tied, indexes = builder.read(node.input(1))](Frame& frame) {
    const Tensor packed = frame.constant(tied);
    const ValueId data = node.input(0);
    const Tensor table{packed.storage, frame.graph().dtype(data), 0, frame.dims(data), Dims{1, packed.strides[1]}};
    return Function(frame, node, table, frame.get(indexes));
  });
}

Tensor slices(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes) {
  return gather_along(frame, data, sdk::normalize_axis(node.integer("axis"), data.rank()), indexes);
}

Tensor widened_slices(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes) {
  Tensor picked = slices(frame, node, data, indexes);
  const ElementType type = frame.type_for(node.output(), true);
  if (picked.dtype() == TENON_BF16) {
    return Chain(frame, picked.dims).then(OP_SHIFT_LEFT, TENON_I32, picked, Operand::whole(16)).finish(TENON_F32);
  }
  picked.type = ElementType::real(true);
  return type.is_half ? picked : dense_copy(frame, picked, type);
}

Tensor elements(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes) {
  const size_t axis = sdk::normalize_axis(node.integer("axis"), data.rank());
  const Picked picked{data.dims[axis], data.strides[axis]};
  Tensor from{data.storage, data.type, data.offset, indexes.dims, data.strides};
  from.strides[axis] = 0;
  return gather(frame, from, indexes, {&picked, 1});
}

Tensor tuples(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes) {
  const sdk::IndexTuples axes = sdk::index_tuples(data.dims, indexes.dims, node.integer("batch_dims"));
  const size_t batch = axes.batch.size();
  const size_t rest = batch + axes.picked.size();
  sdk::SmallVector<Picked> picked;
  for (size_t i = batch; i < rest; ++i) picked.push_back({data.dims[i], data.strides[i]});

  Tensor from{data.storage, data.type, data.offset, frame.dims(node.output()), DimsView(data.strides).first(batch)};
  from.strides.resize(indexes.rank() - 1);
  from.strides.append(DimsView(data.strides).subspan(rest));
  Tensor by{indexes.storage, indexes.type, indexes.offset, from.dims,
            DimsView(indexes.strides).first(indexes.rank() - 1)};
  by.strides.resize(from.rank());
  return gather(frame, from, by, picked, indexes.strides.back());
}

// One invocation looks through at most this many elements, and all of them together through this many.
constexpr int64_t kLongestSearch = 60000;
constexpr double kMostSearched = 1e10;

WalkOperand positions_along(size_t axis, size_t rank) {
  Dims strides(rank);
  strides[axis] = 1;
  return {0, strides};
}

Tensor scatter_piece(Frame& frame, const Tensor& data, size_t axis, const Tensor& indexes, const Tensor& updates,
                     int op) {
  Tensor y = frame.allocate(data.dtype(), data.dims);
  copy(frame, data, y);
  const bool reduces = op != OP_COPY;
  const auto line_of = [&](const Tensor& tensor) { return tensor.narrowed(axis, 0, 1, 0); };
  Dims dims = indexes.dims;
  if (reduces) dims[axis] = data.dims[axis];
  const int64_t count = reduces ? indexes.dims[axis] : 1;
  Launch<ScatterKernel> launch("scatter");
  launch.bindings = {updates, indexes, data, y};
  launch.constants = {.op = op,
                      .type = type_code(data.dtype()).value_or(0),
                      .update_format = format_of(updates),
                      .index_format = format_of(indexes),
                      .data_format = format_of(data),
                      .result_format = format_of(y)};
  launch.parameters = {.axis_size = data.dims[axis],
                       .result_step = reduces ? 0 : y.strides[axis],
                       .update_count = count,
                       .update_step = updates.strides[axis],
                       .index_step = indexes.strides[axis]};
  launch.may_report = true;
  reduces ? launch.walk(dims, {y, line_of(updates), line_of(indexes), data, positions_along(axis, dims.size())})
          : launch.walk(dims, {line_of(y), updates, indexes});
  launch.cover_walk(kFlopsPerAccess * static_cast<double>(count + 2));
  frame.launch(launch);
  return y;
}

void build_scatter(Builder& builder, NodeView node) {
  for (const ValueId input : node.inputs()) builder.read(input);
  const std::string_view name = node.text("reduction");
  const bool is_bool = builder.graph().dtype(node.output()) == TENON_BOOL;
  const int op = name == "none"             ? OP_COPY
                 : name == "mul"            ? OP_MUL
                 : name == "min"            ? OP_MIN
                 : name == "max" || is_bool ? OP_MAX
                                            : OP_ADD;
  builder.compute(node.output(), [=](Frame& frame) {
    Tensor y = frame.get(node.input(0));
    const Tensor indexes = frame.get(node.input(1));
    const Tensor updates = frame.get(node.input(2));
    const size_t axis = sdk::normalize_axis(node.integer("axis"), y.rank());
    if (op != OP_COPY && static_cast<double>(indexes.count()) * static_cast<double>(y.dims[axis]) > kMostSearched)
      sdk::unsupported("there are too many updates to reduce");
    for (int64_t done = 0; indexes.count() != 0 && done < indexes.dims[axis];) {
      const int64_t count = std::min(indexes.dims[axis] - done, op == OP_COPY ? INT64_MAX : kLongestSearch);
      y = scatter_piece(frame, y, axis, indexes.narrowed(axis, done, count), updates.narrowed(axis, done, count), op);
      done += count;
    }
    return y;
  });
}

std::string check_scatter(GraphView graph, NodeView node) {
  return node.text("reduction") == "none" ? "" : foldable(graph, node);
}

void build_top_k(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.add_step({node.output(0), node.output(1)}, [=](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    const size_t axis = sdk::normalize_axis(node.integer("axis"), x.rank());
    if (x.dims[axis] > kLongestSearch) sdk::unsupported("the axis has more than ", kLongestSearch, " elements");
    const Tensor indexes = frame.allocate(TENON_I64, frame.dims(node.output(1)));
    Launch<RankKernel> launch("rank");
    launch.bindings = {x, indexes};
    launch.constants = {.type = type_code(x.dtype()).value(), .format = format_of(x)};
    launch.parameters = {.axis_size = x.dims[axis],
                         .x_step = x.strides[axis],
                         .result_step = indexes.strides[axis],
                         .wanted = indexes.dims[axis],
                         .largest_wins = node.integer("largest") != 0 ? 1 : 0};
    launch.walk(x.dims,
                {indexes.narrowed(axis, 0, 1, 0), x, x.narrowed(axis, 0, 1, 0), positions_along(axis, x.rank())});
    launch.cover_walk(kFlopsPerAccess * static_cast<double>(x.dims[axis]));
    frame.launch(launch);
    frame.set(node.output(0), elements(frame, node, x, indexes));
    frame.set(node.output(1), indexes);
  });
}

}  // namespace

void add_indexing_ops(OpTable& table) {
  table["Gather"] = {13, any_type, build_lookup<slices>};
  table["tenon.NarrowGather"] = {1, any_type, build_lookup<widened_slices>};
  table["GatherElements"] = {13, any_type, build<elements>};
  table["GatherND"] = {13, any_type, build<tuples>};
  table["ScatterElements"] = {18, check_scatter, build_scatter};
  table["TopK"] = {24, computable, build_top_k};
}

}  // namespace tenon::gpu
