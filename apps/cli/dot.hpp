// A routed graph, for Graphviz.
#pragma once

#include "printing.hpp"

namespace tenon::cli {

// `routing` is what tenon_node_list_explain gives.
void print_dot(const Json& routing);

}  // namespace tenon::cli
