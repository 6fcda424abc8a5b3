// Brings the nodes of each opset to the one form of each op that Tenon defines.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

inline constexpr int64_t kOldestOpset = 6;
inline constexpr int64_t kNewestOpset = 29;

// The nodes that replace `node`, whose inputs' types and shapes have been inferred. A Constant needs none.
std::vector<Node> upgrade_node(Graph& graph, Node node, int64_t opset);

// Whether an op is either defined, or replaced by upgrade_node.
bool is_importable(std::string_view op);

}  // namespace tenon::core
