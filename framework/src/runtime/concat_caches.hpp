// Turns caches that a model grows by concatenation into ones that a state can append to in place.
#pragma once

#include <map>

#include "graph/graph.hpp"

namespace tenon::core {

// For the input of each cache, the output that is carried into it.
using CacheNames = std::map<std::string, std::string>;

// Each attention over such a pair of caches becomes a GroupQueryAttention, so the caches may have spare rows. The graph
// gains the inputs that token_inputs.hpp names, which tell how many rows are in use.
//
// It rewrites all the caches or none. It returns false and leaves the graph alone if any cache is read by more than its
// attention, or doesn't grow by one row for each token.
bool append_to_concat_caches(Graph& graph, const CacheNames& caches);

}  // namespace tenon::core
