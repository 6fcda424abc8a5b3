// Small graphs of one node, each with the result that a plain loop gives.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

struct KnownAnswer {
  std::string op;
  std::vector<Tensor> inputs;
  std::vector<Tensor> constants;  // follow the inputs
  std::vector<Attribute> attributes;
  Tensor expected;
};

// Sizes are odd, so that every edge of a tile is met. Each value is exact in f16, and nothing is large enough to tune
// for.
std::vector<KnownAnswer> known_answers();

}  // namespace tenon::core
