// Runs control flow, and the ops on sequences and optionals.
#pragma once

#include "graph/graph.hpp"
#include "runtime/run_options.hpp"

namespace tenon::core {

// What one node of one execution has run lately, so that it finds that again with no lock.
struct BodyMemo {
  Dims signature;
  std::vector<std::pair<Dims, std::shared_ptr<void>>> known;
  std::vector<const Tensor*> feeds;
};

// Runs the graphs within a graph. Any number of threads may call it at once. The lists of outputs are resized to fit,
// and a tensor in one is used again if it can be.
class BodyRunner {
 public:
  virtual ~BodyRunner() = default;

  // `inputs` has the body's own, and then what it reads from outside. The outputs own their memory.
  virtual void run_body(const Node& node, const Body& body, std::span<const Tensor> inputs,
                        std::vector<Tensor>& outputs, const RunOptions& options, BodyMemo& memo) = 0;

  // For a deferred node. There is an entry for each of its inputs, which is empty for an absent one, and one for each
  // output that is present.
  virtual void run_deferred(const Node& node, std::span<const Tensor> inputs, std::vector<Tensor>& outputs,
                            const RunOptions& options, BodyMemo& memo) = 0;
};

// At run time a sequence is a Tensor with no elements, whose owner holds the tensors. An optional is what it holds, or
// a Tensor of the type kOptional. The inputs may be borrowed; the outputs own their memory. For an If or a
// Loop, the options may name outputs that are to stay on their device.
void run_control(const Node& node, std::span<const Tensor> inputs, std::vector<Tensor>& outputs, BodyRunner& bodies,
                 const RunOptions& options, BodyMemo& memo);

}  // namespace tenon::core
