// The gathers. The device checks each index, and a bad one fails the run.
#include "folds.hpp"
#include "op_table.hpp"

namespace tenon::gpu {
namespace {

using Pick = Tensor (*)(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes);

template <Pick Function>
void build(Builder& builder, NodeView node) {
  builder.compute(node.output(),
                  [node, data = builder.read(node.input(0)), indexes = builder.read(node.input(1))](Frame& frame) {
                    return Function(frame, node, frame.get(data), frame.get(indexes));
                  });
}

Tensor slices(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes) {
  return gather_along(frame, data, sdk::normalize_axis(node.integer("axis"), data.rank()), indexes);
}

Tensor elements(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes) {
  const size_t axis = sdk::normalize_axis(node.integer("axis"), data.rank());
  const Picked picked{data.dims[axis], data.strides[axis]};
  Tensor from{data.storage, data.dtype, data.offset, indexes.dims, data.strides};
  from.strides[axis] = 0;
  return gather(frame, from, indexes, {&picked, 1});
}

Tensor tuples(Frame& frame, NodeView node, const Tensor& data, const Tensor& indexes) {
  const auto batch = static_cast<size_t>(node.integer("batch_dims"));
  const size_t rest = batch + static_cast<size_t>(indexes.dims.back());
  sdk::SmallVector<Picked> picked;
  for (size_t i = batch; i < rest; ++i) picked.push_back({data.dims[i], data.strides[i]});

  Tensor from{data.storage, data.dtype, data.offset, frame.dims(node.output()), DimsView(data.strides).first(batch)};
  from.strides.resize(indexes.rank() - 1);
  from.strides.append(DimsView(data.strides).subspan(rest));
  Tensor by{indexes.storage, indexes.dtype, indexes.offset, from.dims,
            DimsView(indexes.strides).first(indexes.rank() - 1)};
  by.strides.resize(from.rank());
  return gather(frame, from, by, picked, indexes.strides.back());
}

}  // namespace

void add_indexing_ops(OpTable& table) {
  table["Gather"] = {13, any_type, build<slices>};
  table["GatherElements"] = {13, any_type, build<elements>};
  table["GatherND"] = {13, any_type, build<tuples>};
}

}  // namespace tenon::gpu
