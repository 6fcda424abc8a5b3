// MatMul and Gemm, with weights of any real type.
#include "ops/mat_mul.hpp"

#include "kernels/vectorize.hpp"
#include "ops/layer_weights.hpp"
#include "ops/op_table.hpp"
#include "ops/projections.hpp"
#include "tenon/sdk/constants.hpp"

namespace tenon::gpu {
namespace {

bool is_gemm(NodeView node) { return node.op().ends_with("Gemm"); }

DimsView batch_of(DimsView dims) { return dims.first(dims.size() > 2 ? dims.size() - 2 : 0); }

Product product_of(Frame& frame, NodeView node, const LayerWeights& weights, ValueId result) {
  Tensor a = frame.get(node.input(0));
  if (is_gemm(node) && node.integer("transA") != 0) a = a.moved(0, 1);
  if (a.rank() == 1) a = reshape(frame, a, Dims{1, a.dims[0]});
  const Tensor b = weights.matrices(frame);
  Dims b_batch = batch_of(frame.dims(node.input(1)));
  // With one matrix on the right, the whole batch is one tall matrix on the left.
  if (b.dims[0] == 1) {
    b_batch = {};
    a = reshape(frame, a, Dims{element_count(DimsView(a.dims).first(a.rank() - 1)), a.dims.back()});
  }
  a = in_vectors(frame, a);
  const size_t row_axis = a.rank() - 2;
  const Dims dims = joined({sdk::broadcast_shape(batch_of(a.dims), b_batch), Dims{a.dims[row_axis], b.dims[2]}});
  const Tensor bias = weights.bias(frame, b);
  const bool is_layer = a.dims.back() >= kLeastLayerDepth;
  Dims b_strides = b.narrowed(1, 0, 1).narrowed(2, 0, 1).viewed_as(b_batch).value().strides;
  for (size_t i = 0; i < b_batch.size(); ++i) b_strides[i] *= b_batch[i] == 1 ? 0 : 1;
  return {.dims = dims,
          .type = frame.type_for(result, is_layer),
          .a = {a.storage, a.type, a.offset, batch_of(a.dims), batch_of(a.strides)},
          .geometry = Geometry::of_rows(a.dims[row_axis] > 1 ? a.strides[row_axis] : 0),
          .channels = a.dims.back(),
          .b = {b.storage, b.type, b.offset, joined({b_batch, DimsView(b.dims).last(2)}),
                joined({b_strides, DimsView(b.strides).last(2)})},
          .epilogue = {.bias = bias ? bias.viewed_as(Dims{1, dims.back()}).value() : bias},
          .allows_matrices =
              is_layer && frame.allows_halves(result) && (b.type.is_half || !frame.graph().is_constant(node.input(1)))};
}

LinearNode linear_node(GraphView graph, NodeView node) {
  const bool transpose_b = is_gemm(node) && node.integer("transB") != 0;
  const DimsView b = graph.dims(node.input(1));
  const auto arrange = [transpose_b](Recorder& recorder, Tensor weights) {
    if (transpose_b) weights = weights.moved(0, 1);
    const int64_t columns = weights.rank() > 1 ? weights.dims.back() : 1;
    const int64_t depth = weights.dims[weights.rank() > 1 ? weights.rank() - 2 : 0];
    return reshape(recorder, weights, Dims{element_count(batch_of(weights.dims)), 1, depth, columns});
  };
  return {.node = node,
          .arrange = arrange,
          .channels = {b.size() < 2 ? sdk::kUnknown : b[b.size() - (transpose_b ? 2 : 1)], -1},
          .weight_factor = is_gemm(node) ? node.real("alpha") : 1,
          .bias_factor = is_gemm(node) ? node.real("beta") : 1};
}

void build_mat_mul(Builder& builder, NodeView node) {
  const GraphView graph = builder.graph();
  const auto may_share = [&](NodeView each) {
    const ValueId own = each.input(1);
    return !is_gemm(each) && graph.is_constant(own) && graph.rank(own) == 2 && graph.dims(own)[1] % 4 == 0 &&
           element_count(graph.dims(own)) != 0 && graph.dims(own)[0] == graph.dims(node.input(1))[0] &&
           graph.dtype(own) == graph.dtype(node.input(1));
  };
  std::vector<LinearNode> nodes;
  for (const NodeView each : with_siblings(builder, node, may_share)) nodes.push_back(linear_node(graph, each));
  const LayerWeights weights(builder, nodes);
  builder.read(node.input(0));
  add_product_step(builder, weights.results(),
                   [=](Frame& frame, ValueId result) { return product_of(frame, node, weights, result); });
}

// The lowering of any other Gemm costs little, since its transposes are views.
std::string check_gemm(GraphView graph, NodeView node) {
  const ValueId c = node.input(2);
  const bool is_bias = c == kNoValue || (graph.is_constant(c) && (graph.rank(c) < 2 || graph.dims(c)[0] == 1));
  return graph.is_constant(node.input(1)) && is_bias ? only_f32(graph, node)
                                                     : "B is not constant, or C is no constant bias";
}

}  // namespace

Constant tied_layer_weights(Builder& builder, ValueId table) {
  const GraphView graph = builder.graph();
  if (!graph.is_constant(table) || graph.rank(table) != 2 || element_count(graph.dims(table)) == 0) return {};
  const uint64_t wanted = sdk::transposed_constant_id(graph.value(table).constant_id);
  for (size_t i = 0; i < graph.node_count(); ++i) {
    const NodeView node = graph.node(i);
    if ((node.op() == "MatMul" || node.op() == "NarrowMatMul") && graph.is_constant(node.input(1)) &&
        graph.value(node.input(1)).constant_id == wanted)
      return pack_unchanged(builder, linear_node(graph, node));
  }
  return {};
}

void add_mat_mul_ops(OpTable& table) {
  table["MatMul"] = {13, only_f32, build_mat_mul};
  table["Gemm"] = {13, check_gemm, build_mat_mul};
  table["tenon.NarrowMatMul"] = {1, only_constant_weights, build_mat_mul};
  table["tenon.NarrowGemm"] = {1, check_gemm, build_mat_mul};
}

}  // namespace tenon::gpu
