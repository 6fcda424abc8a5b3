// Small graphs of one node, each with the result that a plain loop gives.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

struct KnownAnswer {
  std::string op;
  std::vector<Tensor> inputs;
  std::vector<Tensor> constants;  // follow the inputs; an empty one is absent
  std::vector<Attribute> attributes;
  Tensor expected;  // the first output
  bool is_exact = false;
  size_t output_count = 1;
  bool is_declared_half = false;  // so a device may use f16, and its matrices
};

// Sizes are odd, so that every edge of a tile is met. Each value is exact in f16, and nothing is large enough to tune
// for.
std::vector<KnownAnswer> known_answers();

// The same for each family of kernel that a GPU has, at a size that takes over 1,024 workgroups of 64, and for the
// arithmetic that drivers cut corners on. Attention, a recurrent cell, coded weights and what a device may do in f16
// are small.
std::vector<KnownAnswer> demanding_known_answers();

}  // namespace tenon::core
