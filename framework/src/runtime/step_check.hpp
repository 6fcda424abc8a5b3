// Checks a placement in pieces. Each node runs alone on its device, and then on the reference with the same inputs, so
// no step is blamed for the rounding of an earlier one, and the reference needs room for one node at a time.
#pragma once

#include "routing/placer.hpp"
#include "runtime/control.hpp"
#include "runtime/pieces.hpp"

namespace tenon::core {

// A device gave a wrong answer.
struct Fault {
  DevicePtr device;
  std::string what;  // "disagrees with ..."
};

struct StepCheck {
  Host& host;
  const Graph& graph;
  BodyRunner& bodies;
  std::span<const Placement> placements;  // with none, every node runs on the reference alone
  DevicePtr reference;

  // What the reference may spend on a step. With a limit, steps that are alike are checked once, and cut to fit it.
  std::optional<double> most_flops;
};

struct StepResults {
  std::optional<Fault> fault;
  Tensors kept;                  // if there is no fault
  double reference_seconds = 0;  // about what it would take for every step at its full size
};

// `kept` names the values to give back. Throws DeviceFailure if a device fails, and TENON_INVALID only if the reference
// rejects the data too.
StepResults check_steps(const StepCheck& check, std::span<const Tensor> inputs, std::span<const Port> kept,
                        const RunOptions& options);

// Runs a graph once with that device first, and checks nothing. With `strict` no other may take a node.
Tensors run_once(Host& host, const Graph& graph, const DevicePtr& device, bool strict, std::span<const Tensor> inputs,
                 const RunOptions& options, double* seconds = nullptr);

}  // namespace tenon::core
