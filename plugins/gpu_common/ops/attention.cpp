// tenon.ScaledDotProductAttention, which every other form of attention becomes.
#include "kernels/attention.hpp"

#include "kernels/vectorize.hpp"
#include "ops/op_table.hpp"

namespace tenon::gpu {
namespace {

enum Input : size_t { kQuery, kKey, kValue, kMask, kScale, kFirstPosition };

// `order` is that of the result's axes in memory.
Tensor record_attention(Frame& frame, NodeView node, DimsView order) {
  const DimsView dims = frame.dims(node.output());
  const Tensor k = frame.get(node.input(kKey));
  const Tensor v = frame.get(node.input(kValue));
  const int64_t keys = v.dims[v.rank() - 2];
  if (keys == 0) return Chain(frame, dims).then(OP_COPY, TENON_F32, 0.0F).finish(TENON_F32);
  if (order.size() != dims.size()) order = {};
  Dims padded = dims;
  padded.back() = sdk::round_up<int64_t>(padded.back(), 4);
  Tensor y =
      frame.allocate(frame.type_for(node.output(), true), padded, order).narrowed(dims.size() - 1, 0, dims.back());

  const int64_t shared = node.integer("shares_heads") != 0 ? k.dims[1] : 0;
  const Tensor result = shared != 0 ? with_heads_split(y, shared) : y;
  const auto spread = [&](const Tensor& given, int64_t rows, int64_t columns) {
    if (!given) return given;
    return (shared != 0 ? with_heads_split(given, shared) : given)
        .broadcast_to(joined({DimsView(result.dims).first(result.rank() - 2), Dims{rows, columns}}));
  };
  const int64_t queries = dims[dims.size() - 2];
  const int64_t size = k.dims[k.rank() - 2];
  const float one = 1;
  Tensor scale = node.input(kScale) != kNoValue ? frame.get(node.input(kScale)) : frame.table(TENON_F32, {}, &one);
  if (scale.type.is_half) scale = dense_copy(frame, scale, TENON_F32);
  const std::string_view zeros_for = node.text("zeros_for");
  attend(frame,
         {.q = spread(in_vectors(frame, frame.get(node.input(kQuery))), queries, size),
          .k = spread(in_vectors(frame, k.moved(k.rank() - 1, k.rank() - 2)), keys, size),
          .v = spread(in_vectors(frame, v), keys, dims.back()),
          .scale = scale,
          .mask = spread(frame.get(node.input(kMask)), queries, keys),
          .position = spread(frame.get(node.input(kFirstPosition)), 1, 1),
          .left_window = node.integer("left_window_size"),
          .right_window = node.integer("right_window_size"),
          .softcap = node.real("softcap"),
          .zeros_for = zeros_for == "blind" ? ZEROS_FOR_BLIND
                       : zeros_for == "nan" ? ZEROS_FOR_NAN
                                            : ZEROS_FOR_NONE,
          .allows_matrices = frame.allows_halves(node.output())},
         result);
  return y;
}

void build_attention(Builder& builder, NodeView node) {
  for (const ValueId input : node.inputs()) builder.read(input);
  // The result lies so that the Transpose which merges its heads gives a dense tensor.
  std::optional<NodeView> next = builder.fusion().sole_reader(node.output());
  if (next && next->op() == "Reshape") next = builder.fusion().sole_reader(next->output());
  DimsView order = next && next->op() == "Transpose" ? next->integers("perm") : DimsView();
  if (!order.empty() && (order.back() + 1 != std::ssize(order) || std::ranges::min(order) != 0)) order = {};
  builder.compute(node.output(), [=](Frame& frame) { return record_attention(frame, node, order); });
}

std::string check_attention(GraphView graph, NodeView node) {
  const DimsView q = graph.dims(node.input(kQuery));
  return !q.empty() && q.back() > kLargestHead ? "a head is too large" : only_f32(graph, node);
}

}  // namespace

void add_attention_ops(OpTable& table) {
  table["tenon.ScaledDotProductAttention"] = {1, check_attention, build_attention};
}

}  // namespace tenon::gpu
