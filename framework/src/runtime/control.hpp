// Runs control flow, and the ops on sequences and optionals.
#pragma once

#include "graph/graph.hpp"
#include "runtime/run_options.hpp"

namespace tenon::core {

// Runs the graphs within a graph. Any number of threads may call it at once.
class BodyRunner {
 public:
  virtual ~BodyRunner() = default;

  // `inputs` has the body's own, and then what it reads from outside. The outputs own their memory.
  virtual std::vector<Tensor> run_body(const Node& node, const Body& body, std::span<const Tensor> inputs,
                                       const RunOptions& options) = 0;

  // For a deferred node. There is an entry for each of its inputs and outputs, which is empty for an absent one.
  virtual std::vector<Tensor> run_deferred(const Node& node, std::span<const Tensor> inputs,
                                           const RunOptions& options) = 0;
};

// At run time a sequence is a Tensor with no elements, whose owner holds the tensors. An optional is what it holds, or
// a Tensor of the type kOptional. The inputs may be borrowed; the outputs own their memory.
std::vector<Tensor> run_control(const Node& node, std::span<const Tensor> inputs, BodyRunner& bodies,
                                const RunOptions& options);

}  // namespace tenon::core
