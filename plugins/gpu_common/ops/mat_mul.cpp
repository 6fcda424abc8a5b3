// MatMul and Gemm. Several projections of one input, such as attention's Q, K and V, are one product.
#include "kernels/product.hpp"
#include "kernels/vectorize.hpp"
#include "ops/layer_tail.hpp"
#include "ops/layer_weights.hpp"

namespace tenon::gpu {
namespace {

// A shallower product is likely to be of positions or coordinates, which need their bits.
constexpr int64_t kLeastLayerDepth = 16;

DimsView batch_of(DimsView dims) { return dims.first(dims.size() > 2 ? dims.size() - 2 : 0); }

// All but the epilogue's tail. `result` decides the precision.
Product product_of(Frame& frame, NodeView node, const LayerWeights& weights, ValueId result) {
  Tensor a = frame.get(node.input(0));
  if (node.op() == "Gemm" && node.integer("transA") != 0) a = a.moved(0, 1);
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
  const bool is_gemm = node.op() == "Gemm";
  const bool transpose_b = is_gemm && node.integer("transB") != 0;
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
          .weight_factor = is_gemm ? node.real("alpha") : 1,
          .bias_factor = is_gemm ? node.real("beta") : 1};
}

// A product with one constant matrix of whole vectors, which has no tail to lose by sharing its dispatch.
bool is_projection(Builder& builder, NodeView node) {
  const GraphView graph = builder.graph();
  const ValueId weights = node.input(1);
  if (node.op() != "MatMul" || !graph.is_constant(weights) || graph.rank(weights) != 2 ||
      graph.dims(weights)[1] % 4 != 0 || element_count(graph.dims(weights)) == 0)
    return false;
  std::optional<NodeView> next = builder.fusion().sole_reader(node.output());
  const auto is_folded = [&](NodeView each) {
    return (each.op() == "Add" || each.op() == "Mul") &&
           (graph.is_constant(each.input(0)) || graph.is_constant(each.input(1)));
  };
  while (next && is_folded(*next)) next = builder.fusion().sole_reader(next->output());
  return !next || !may_join_a_tail(graph, *next);
}

// The node and those that share its product.
std::vector<LinearNode> with_siblings(Builder& builder, NodeView node) {
  constexpr size_t kMostReaders = 16;
  const GraphView graph = builder.graph();
  const std::span<const NodeView> readers = builder.readers(node.input(0));
  std::vector<LinearNode> all;
  uint64_t bytes = 0;
  for (const NodeView each :
       readers.first(readers.size() <= kMostReaders && is_projection(builder, node) ? readers.size() : 0)) {
    if (each.input(0) != node.input(0) || !is_projection(builder, each) ||
        graph.dims(each.input(1))[0] != graph.dims(node.input(1))[0])
      continue;
    all.push_back(linear_node(graph, each));
    bytes += sdk::byte_count(TENON_F32, graph.dims(each.input(1)));
  }
  if (all.size() < 2 || 2 * bytes > builder.gpu().limits().buffer_bytes) return {linear_node(graph, node)};
  for (const LinearNode& each : all) builder.fusion().absorb(each.node);
  return all;
}

void build_projections(Builder& builder, const std::vector<LinearNode>& nodes, const LayerWeights& weights) {
  std::vector<ValueId> results;
  results.reserve(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) results.push_back(weights.result(i));
  builder.add_step(results, [=, first = nodes[0].node](Frame& frame) {
    Product product = product_of(frame, first, weights, results[0]);
    for (const ValueId result : results) product.type.is_half &= frame.type_for(result, true).is_half;
    const Tensor all = multiply(frame, product);
    int64_t start = 0;
    for (const ValueId result : results) {
      const int64_t columns = frame.dims(result).back();
      frame.set(result, reshape(frame, all.narrowed(1, start, columns), frame.dims(result)));
      start += columns;
    }
  });
}

void build_mat_mul(Builder& builder, NodeView node) {
  const std::vector<LinearNode> nodes = with_siblings(builder, node);
  const LayerWeights weights(builder, nodes);
  builder.read(node.input(0));
  if (nodes.size() > 1) return build_projections(builder, nodes, weights);
  const LayerTail tail(builder, weights.result());
  builder.compute(tail.result(), [=](Frame& frame) {
    Product product = product_of(frame, node, weights, tail.result());
    const auto arrange = [&](const Tensor& other) { return other.viewed_as(product.dims); };
    return tail.record(frame, arrange, [&](Epilogue epilogue, bool is_last) {
      epilogue.bias = product.epilogue.bias;
      product.epilogue = epilogue;
      product.type.is_half &= is_last;
      return reshape(frame, multiply(frame, product), frame.dims(weights.result()));
    });
  });
}

// The lowering of any other Gemm costs little, since its transposes are views.
std::string check_gemm(GraphView graph, NodeView node) {
  const ValueId c = node.input(2);
  const bool is_bias = c == kNoValue || (graph.is_constant(c) && (graph.rank(c) < 2 || graph.dims(c)[0] == 1));
  return graph.is_constant(node.input(1)) && is_bias ? only_f32(graph, node)
                                                     : "B is not constant, or C is no constant bias";
}

}  // namespace

void add_mat_mul_ops(OpTable& table) {
  table["MatMul"] = {13, only_f32, build_mat_mul};
  table["Gemm"] = {13, check_gemm, build_mat_mul};
}

}  // namespace tenon::gpu
