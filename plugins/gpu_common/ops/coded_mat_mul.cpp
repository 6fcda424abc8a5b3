// MatMulNBits. The weights stay as short as they are, and the product decodes them as it goes.
#include "kernels/vectorize.hpp"
#include "ops/coded_weights.hpp"
#include "ops/op_table.hpp"
#include "ops/projections.hpp"

namespace tenon::gpu {
namespace {

Product product_of(Frame& frame, NodeView node, const CodedWeights& weights, ValueId result) {
  const Tensor given = frame.get(node.input(0));
  const int64_t depth = given.dims.back();
  const int64_t rows = given.count() / depth;
  const Tensor a = in_vectors(frame, reshape(frame, given, Dims{rows, depth}));
  const bool is_layer = depth >= kLeastLayerDepth;
  // The levels are those of f32, f16, bf16 and bytes, from 1 on.
  const int64_t level = node.integer("accuracy_level");
  const bool may_round = frame.allows_halves(result) || (level > 1 && !frame.is_wide());
  return {.dims = {rows, weights.columns()},
          .type = frame.type_for(result, is_layer),
          .a = {a.storage, a.type, a.offset},
          .geometry = Geometry::of_rows(rows > 1 ? a.strides[0] : 0),
          .channels = depth,
          .b = weights.codes(frame),
          .coding = weights.coding(frame),
          .epilogue = {.bias = weights.bias(frame)},
          .allows_matrices = is_layer && may_round && weights.suits_halves(),
          .allows_bytes = level == 4 && weights.suits_bytes()};
}

void build(Builder& builder, NodeView node) {
  const auto may_share = [&](NodeView each) {
    return each.integer("N") % 4 == 0 && each.integer("accuracy_level") == node.integer("accuracy_level") &&
           CodedWeights::are_alike(node, each);
  };
  const CodedWeights weights(builder, with_siblings(builder, node, may_share));
  builder.read(node.input(0));
  add_product_step(builder, weights.results(),
                   [=](Frame& frame, ValueId result) { return product_of(frame, node, weights, result); });
}

std::string check(GraphView graph, NodeView node) {
  return CodedWeights::can_pack(node) ? only_constant_weights(graph, node) : "this coding has no kernel";
}

}  // namespace

void add_coded_mat_mul_ops(OpTable& table) {
  table["com.microsoft.MatMulNBits"] = {.version = 1, .why_not = check, .build = build, .later_version = 2};
}

}  // namespace tenon::gpu
