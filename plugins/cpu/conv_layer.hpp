// A Conv node, with what it absorbs and its packed weights.
#pragma once

#include "weights.hpp"

namespace tenon::cpu {

struct ConvLayer {
  NodeView node;
  Tail tail;
  Weights weights;

  DimsView kernel(const Frame& frame) const { return frame.dims(node.input(1)).subspan(2); }
};

// Whether each channel is filtered by itself.
inline bool is_depthwise(GraphView graph, NodeView conv) {
  const DimsView filters = graph.dims(conv.input(1));
  return conv.integer("group") > 1 && !filters.empty() && filters[0] == conv.integer("group") && filters[1] == 1;
}

inline bool is_constant_conv(GraphView graph, NodeView node) {
  return (node.full_op() == "Conv" || node.full_op() == "tenon.NarrowConv") && graph.is_constant(node.input(1)) &&
         graph.rank(node.input(1)) == 4 && element_count(graph.dims(node.input(1))) != 0 &&
         (node.input(2) == kNoValue || graph.is_constant(node.input(2)));
}

inline bool is_constant_pointwise(GraphView graph, NodeView node) {
  const auto all_are = [](DimsView list, int64_t wanted) {
    return std::ranges::count(list, wanted) == std::ssize(list);
  };
  return is_constant_conv(graph, node) && node.integer("group") == 1 &&
         all_are(graph.dims(node.input(1)).subspan(2), 1) && all_are(node.integers("strides"), 1) &&
         all_are(node.integers("pads"), 0);
}

inline ConvLayer absorb_conv(Builder& builder, NodeView node, bool may_round = true) {
  const DimsView filters = builder.graph().dims(node.input(1));
  const int64_t groups = node.integer("group");
  const int64_t panel_width = builder.context().kernels().panel_width;
  const bool depthwise = is_depthwise(builder.graph(), node);
  const bool rounds = may_round && Weights::may_round(builder, node, node.input(2));
  const tenon_dtype dtype = builder.graph().dtype(node.input(1));
  WeightFactors factors;
  const Tail tail = absorb_tail(builder, node.output(), Layout::kChannelsLast,
                                {filters.empty() ? sdk::kUnknown : filters[0], 1}, !depthwise, factors.affine);
  return {node, tail, Weights(builder, node.input(1), node.input(2), std::move(factors), [=](DimsView dims) {
            return depthwise ? filter_shape(dims, 1, groups)
                             : filter_shape(dims, groups, panel_width).in_bf16(rounds).keeping(dtype);
          })};
}

}  // namespace tenon::cpu
