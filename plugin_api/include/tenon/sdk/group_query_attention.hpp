// The operands and the attributes of GroupQueryAttention, and its caches that can be appended to in place.
#pragma once

#include <cstdint>
#include <vector>

#include "tenon/sdk/graph.hpp"

namespace tenon::sdk::gqa {

enum Input : size_t {
  kQuery,
  kKey,
  kValue,
  kPastKey,
  kPastValue,
  kLastPositions,  // seqlens_k
  kTotal,
  kCosine,
  kSine,
  kPositions,
  kBias,
  kSink,
  kQueryNorm = 14,
  kKeyNorm,
  kQueryCounts,
  kInputCount
};
enum Output : size_t { kResult, kPresentKey, kPresentValue, kScores };

inline bool is_op(std::string_view full_op) {
  return full_op == "com.microsoft.GroupQueryAttention" || full_op == "tenon.NarrowGroupQueryAttention";
}

// The attributes of version 2, which are absent from a node that doesn't need them.
inline bool is_causal(NodeView node) { return !node.has("causal") || node.integer("causal") != 0; }
inline bool slides(NodeView node) {
  return node.has("sliding_window_cache") && node.integer("sliding_window_cache") != 0;
}
inline float norm_epsilon(NodeView node, Input which) {
  const char* own = which == kQuery ? "q_norm_epsilon" : "k_norm_epsilon";
  return node.has(own) ? node.real(own) : node.has("qk_norm_epsilon") ? node.real("qk_norm_epsilon") : 1e-6F;
}

// The answers of tenon_in_place for a plugin whose GroupQueryAttention appends: for each output of the graph, the input
// that is the same cache and that nothing else reads, or SIZE_MAX.
inline std::vector<size_t> appended_inputs(GraphView graph) {
  std::vector<size_t> reads(graph.value_count());
  std::vector<size_t> input_of(graph.value_count(), SIZE_MAX);
  for (size_t i = 0; i < graph.inputs().size(); ++i) input_of[graph.inputs()[i]] = i;
  std::vector<ValueId> past_of(graph.value_count(), kNoValue);
  for (size_t i = 0; i < graph.node_count(); ++i) {
    const NodeView node = graph.node(i);
    for (const ValueId input : node.inputs()) {
      if (input != kNoValue) ++reads[input];
    }
    if (!is_op(node.full_op()) || slides(node)) continue;
    if (node.output(kPresentKey) != kNoValue) past_of[node.output(kPresentKey)] = node.input(kPastKey);
    if (node.output(kPresentValue) != kNoValue) past_of[node.output(kPresentValue)] = node.input(kPastValue);
  }
  std::vector<size_t> inputs;
  for (const ValueId output : graph.outputs()) {
    const ValueId past = past_of[output];
    inputs.push_back(past != kNoValue && reads[past] == 1 ? input_of[past] : SIZE_MAX);
  }
  return inputs;
}

}  // namespace tenon::sdk::gqa
