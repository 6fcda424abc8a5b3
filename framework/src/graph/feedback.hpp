// What a Loop, a Scan or a SequenceMap feeds its body.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

// The inputs of a body's first run, of which `count` are then replaced by its outputs.
struct Feedback {
  std::vector<Value> inputs;
  size_t first_input = 0;
  size_t first_output = 0;
  size_t count = 0;
};

// `node` has only its own inputs so far, which are among `values`.
Feedback feedback_of(const Node& node, std::span<const Value> values, std::span<const Port> body_inputs,
                     size_t body_outputs);

}  // namespace tenon::core
