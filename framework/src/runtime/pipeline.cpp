#include "runtime/pipeline.hpp"

#include "graph/passes.hpp"
#include "runtime/folding.hpp"

namespace tenon::core {

Graph optimized(Graph graph, Host& host) {
  constexpr int kMostRounds = 64;
  simplify(graph);
  widen_halves(graph);
  keep_weights_narrow(graph);
  keep_caches_narrow(graph);
  // A result can settle a shape, and so make more nodes foldable.
  for (int round = 0; round < kMostRounds && fold_constants(graph, host); ++round) simplify(graph);
  keep_weights_coded(graph);
  recognize_attention(graph);
  recognize_composites(graph);
  simplify(graph);
  return graph;
}

}  // namespace tenon::core
