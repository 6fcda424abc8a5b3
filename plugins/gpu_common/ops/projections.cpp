#include "ops/projections.hpp"

#include "ops/layer_tail.hpp"

namespace tenon::gpu {
namespace {

// It would lose that by sharing its dispatch.
bool has_tail(Builder& builder, NodeView node) {
  const GraphView graph = builder.graph();
  std::optional<NodeView> next = builder.fusion().sole_reader(node.output());
  const auto is_folded = [&](NodeView each) {
    return (each.op() == "Add" || each.op() == "Mul") &&
           (graph.is_constant(each.input(0)) || graph.is_constant(each.input(1)));
  };
  while (next && is_folded(*next)) next = builder.fusion().sole_reader(next->output());
  return next && may_join_a_tail(graph, *next);
}

void add_shared_step(Builder& builder, const std::vector<ValueId>& results, const MakeProduct& make) {
  builder.add_step(results, [=](Frame& frame) {
    Product product = make(frame, results[0]);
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

}  // namespace

std::vector<NodeView> with_siblings(Builder& builder, NodeView node, const std::function<bool(NodeView)>& may_share) {
  constexpr size_t kMostReaders = 16;
  const std::span<const NodeView> readers = builder.readers(node.input(0));
  const auto joins = [&](NodeView each) {
    return each.full_op() == node.full_op() && each.input(0) == node.input(0) && may_share(each) &&
           !has_tail(builder, each);
  };
  if (readers.size() > kMostReaders || !joins(node)) return {node};
  std::vector<NodeView> all;
  std::ranges::copy_if(readers, std::back_inserter(all), joins);
  uint64_t bytes = 0;
  for (const NodeView each : all) bytes += sdk::byte_count(TENON_F32, builder.graph().dims(each.input(1)));
  if (all.size() < 2 || 2 * bytes > builder.gpu().limits().buffer_bytes) return {node};
  for (const NodeView each : all) builder.fusion().absorb(each);
  return all;
}

void add_product_step(Builder& builder, const std::vector<ValueId>& results, const MakeProduct& make) {
  if (results.size() > 1) return add_shared_step(builder, results, make);
  const LayerTail tail(builder, results[0]);
  builder.compute(tail.result(), [tail, make, start = results[0]](Frame& frame) {
    Product product = make(frame, tail.result());
    const auto arrange = [&](const Tensor& other) { return other.viewed_as(product.dims); };
    return tail.record(frame, arrange, [&](Epilogue epilogue, bool is_last) {
      epilogue.bias = product.epilogue.bias;
      product.epilogue = epilogue;
      product.type.is_half &= is_last;
      return reshape(frame, multiply(frame, product), frame.dims(start));
    });
  });
}

}  // namespace tenon::gpu
