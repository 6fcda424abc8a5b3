// The scatters. Updates are applied in order, so the result never depends on the threads.
#include <cstring>
#include <utility>

#include "op_table.hpp"
#include "strided.hpp"
#include "tenon/sdk/arithmetic.hpp"
#include "tenon/sdk/indexing.hpp"

namespace tenon::cpu {
namespace {

namespace scalar = sdk::scalar;

// Applies updates that lie side by side.
using Update = void (*)(std::byte* to, const std::byte* from, size_t bytes);

template <class T, auto Function>
void reduce_into(std::byte* to, const std::byte* from, size_t bytes) {
  for (size_t i = 0; i < bytes / sizeof(T); ++i)
    reinterpret_cast<T*>(to)[i] = Function(sdk::load<T>(to, i), sdk::load<T>(from, i));
}

Update update_for(std::string_view reduction, tenon_dtype dtype) {
  if (reduction == "none")
    return [](std::byte* to, const std::byte* from, size_t bytes) { std::memcpy(to, from, bytes); };
  if (dtype == TENON_BOOL) reduction = reduction == "add" ? "max" : reduction;
  return visit_number(dtype, [&]<class T>(T) -> Update {
    if (reduction == "add") return reduce_into<T, scalar::add<T>>;
    if (reduction == "mul") return reduce_into<T, scalar::multiply<T>>;
    return reduction == "max" ? reduce_into<T, scalar::maximum<T>> : reduce_into<T, scalar::minimum<T>>;
  });
}

struct ScatterOperands {
  Slot data;
  Slot indices;
  Slot updates;
  Slot y;
  Update update;

  ScatterOperands(Builder& builder, NodeView node)
      : data(builder.read_as_is(node.input(0))),
        indices(builder.read(node.input(1))),
        updates(builder.read(node.input(2))),
        y(builder.write(node.output())),
        update(update_for(node.text("reduction"), y.dtype)) {}

  void apply(const Frame& frame, int64_t to, int64_t from, int64_t count) const {
    const auto size = static_cast<int64_t>(sdk::dtype_size(y.dtype));
    update(frame.data(y) + to * size, frame.data(updates) + from * size, static_cast<size_t>(count * size));
  }
};

void build_scatter_elements(Builder& builder, NodeView node) {
  builder.add_step([op = ScatterOperands(builder, node), given = node.integer("axis")](const Frame& frame) {
    View y = frame.view(op.y);
    copy(frame, frame.view(op.data), y);
    const size_t axis = sdk::normalize_axis(given, y.dims.size());
    const int64_t stride = std::exchange(y.strides[axis], 0);
    const Loop loop(frame.dims(op.updates), {frame.view(op.updates).strides, y.strides});
    loop.for_all(frame.alone(), 20, [&](const Offsets& at, int64_t count) {
      for (int64_t i = 0; i < count; ++i) {
        const int64_t index = op.indices.dtype == TENON_I64 ? frame.data<int64_t>(op.indices)[at[0] + i]
                                                            : frame.data<int32_t>(op.indices)[at[0] + i];
        op.apply(frame, at[1] + i * loop.inner().strides[1] + sdk::normalize_index(index, y.dims[axis]) * stride,
                 at[0] + i, 1);
      }
    });
  });
}

void build_scatter_nd(Builder& builder, NodeView node) {
  builder.add_step([op = ScatterOperands(builder, node)](const Frame& frame) {
    copy(frame, frame.view(op.data), frame.view(op.y));
    const sdk::IndexTuples axes = sdk::index_tuples(frame.dims(op.y), frame.dims(op.indices));
    const int64_t length = element_count(axes.slice);
    const double cost = 20 + static_cast<double>(length);
    frame.alone().parallel_for(element_count(axes.tuples), cost, [&](int64_t begin, int64_t end, int64_t) {
      for (int64_t i = begin; i < end; ++i) {
        const int64_t* tuple = frame.data<int64_t>(op.indices) + i * std::ssize(axes.picked);
        op.apply(frame, axes.slice_number([&](size_t k) { return tuple[k]; }) * length, i * length, length);
      }
    });
  });
}

std::string check_scatter(GraphView graph, NodeView node) {
  if (node.text("reduction") == "none") return "";
  const tenon_dtype dtype = graph.dtype(node.output());
  return sdk::is_scalar(dtype) && !sdk::is_small(dtype) ? no_half(graph, node) : "only numbers can be reduced";
}

}  // namespace

void add_scatter_ops(OpTable& table) {
  table["ScatterElements"] = {18, check_scatter, build_scatter_elements};
  table["ScatterND"] = {18, check_scatter, build_scatter_nd};
}

}  // namespace tenon::cpu
