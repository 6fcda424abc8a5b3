// The usual forms of Softmax, LayerNormalization, RMSNormalization and BatchNormalization. The host lowers the others.
#include "chain.hpp"
#include "epilogue.hpp"
#include "op_table.hpp"

namespace tenon::cpu {
namespace {

// Calls `row(x, y, length)` for each row of the axes from `axis` on.
template <class Row>
void for_rows(const Frame& frame, Slot x, Slot y, int64_t axis, const Row& row) {
  const DimsView dims = frame.dims(x);
  const int64_t length = element_count(dims.subspan(sdk::normalize_axis(axis, dims.size())));
  frame.parallel_for(frame.count(x) / length, 2 * static_cast<double>(length) + 50,
                     [&](int64_t begin, int64_t end, int64_t) {
                       for (int64_t i = begin; i < end; ++i)
                         row(frame.data<float>(x) + i * length, frame.data<float>(y) + i * length, length);
                     });
}

// A kernel takes a row whole. The lowering can be cancelled within one, and shares it between threads.
std::string check_rows(GraphView graph, NodeView node) {
  constexpr int64_t kLongestRow = int64_t{1} << 22;
  const DimsView dims = graph.dims(node.input(0));
  const DimsView row = dims.empty() ? dims : dims.subspan(sdk::normalize_axis(node.integer("axis"), dims.size()));
  return sdk::all_known(row) && element_count(row) > kLongestRow ? "its rows are very long" : only_f32(graph, node);
}

std::string check_softmax(GraphView graph, NodeView node) {
  const int64_t axis = node.integer("axis");
  const bool is_last = axis == -1 || (axis >= 0 && axis == graph.rank(node.input(0)) - 1);
  return is_last ? check_rows(graph, node) : "the axis is not the last";
}

void build_softmax(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  const Slot y = builder.write(node.output());
  builder.add_step([=](const Frame& frame) { for_rows(frame, x, y, -1, frame.kernels().softmax); });
}

// Whether `value` is sure to have one element for each of a row's.
bool spans_row(GraphView graph, NodeView node, ValueId value) {
  const int64_t axis = node.integer("axis");
  const DimsView x = graph.dims(node.input(0));
  const DimsView dims = graph.dims(value);
  const int64_t row_rank = axis < 0 ? -axis : graph.rank(node.input(0)) - axis;
  if (row_rank < 1 || graph.rank(value) != row_rank) return false;
  for (size_t back = 1; back <= dims.size(); ++back) {
    const int64_t dim = dims[dims.size() - back];
    if (dim <= 1 && (dim == sdk::kUnknown || back > x.size() || x[x.size() - back] != dim)) return false;
  }
  return true;
}

std::string check_layer_norm(GraphView graph, NodeView node) {
  if (node.output(1) != kNoValue || node.output(2) != kNoValue) return "the statistics are wanted too";
  for (const ValueId value : node.inputs().subspan(1)) {
    if (value != kNoValue && !spans_row(graph, node, value)) return "the scale or the bias may broadcast";
  }
  return check_rows(graph, node);
}

void build_layer_norm(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  const Slot scale = builder.read(node.input(1));
  const Slot bias = builder.read(node.input(2));
  const Slot y = builder.write(node.output());
  builder.add_step([=, axis = node.integer("axis"), epsilon = node.real("epsilon")](const Frame& frame) {
    for_rows(frame, x, y, axis, [&](const float* from, float* to, int64_t length) {
      frame.kernels().layer_norm(from, frame.data<float>(scale), frame.data<float>(bias), epsilon, to, length);
    });
  });
}

std::string check_rms_norm(GraphView graph, NodeView node) {
  return graph.dtype(node.input(1)) == TENON_F32 ? check_layer_norm(graph, node) : "the scale is not f32";
}

void build_rms_norm(Builder& builder, NodeView node) {
  const Slot x = builder.read(node.input(0));
  const Slot scale = builder.read(node.input(1));
  const Slot y = builder.write(node.output());
  builder.add_step([=, axis = node.integer("axis"), epsilon = node.real("epsilon")](const Frame& frame) {
    for_rows(frame, x, y, axis, [&](const float* from, float* to, int64_t length) {
      frame.kernels().rms_norm(from, frame.data<float>(scale), epsilon, to, length);
    });
  });
}

std::string check_batch_norm(GraphView graph, NodeView node) {
  return ChannelAffine::of_batch_norm(graph, node) ? only_f32(graph, node) : "the statistics are not constant";
}

void build_batch_norm(Builder& builder, NodeView node) { build_chain(builder, node); }

}  // namespace

void add_normalization_ops(OpTable& table) {
  table["Softmax"] = {13, check_softmax, build_softmax};
  table["LayerNormalization"] = {17, check_layer_norm, build_layer_norm};
  table["RMSNormalization"] = {23, check_rms_norm, build_rms_norm};
  table["SimplifiedLayerNormalization"] = {1, check_rms_norm, build_rms_norm};
  table["BatchNormalization"] = {15, check_batch_norm, build_batch_norm};
}

}  // namespace tenon::cpu
