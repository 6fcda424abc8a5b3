// Groups of nodes that run as one step. Each is found from its last node, and its other nodes are dropped unless
// something else needs them.
#pragma once

#include "builder.hpp"

namespace tenon::cpu {

struct Match {
  std::vector<ValueId> inputs;  // all that `build` reads; kNoValue is allowed
  std::function<void(Builder&)> build;
};

std::optional<Match> match_transposes_into_attention(const sdk::Fusion& fusion, NodeView last);
std::optional<Match> match_transpose_into_product(const sdk::Fusion& fusion, NodeView last);
std::optional<Match> match_gated_conv(const sdk::Fusion& fusion, NodeView last);
std::optional<Match> match_shuffle(const sdk::Fusion& fusion, NodeView last);
std::optional<Match> match_integer_product(const sdk::Fusion& fusion, NodeView last);

// Whether a value is sure to have one element, and at most `rank` axes.
inline bool is_single(GraphView graph, ValueId value, int64_t rank = 1) {
  const auto is_one = [](int64_t size) { return size == 1; };
  return graph.rank(value) >= 0 && graph.rank(value) <= rank && std::ranges::all_of(graph.dims(value), is_one);
}

// Whether a value is one constant number, which can't raise the rank of `other`.
inline bool is_number_beside(GraphView graph, ValueId value, ValueId other) {
  return graph.is_constant(value) && is_single(graph, value, std::max<int64_t>(graph.rank(other), 0));
}

inline bool is_byte(tenon_dtype dtype) { return dtype == TENON_U8 || dtype == TENON_I8; }

}  // namespace tenon::cpu
