// One trial: a candidate and the reference run the same inputs, and their results and times are compared.
#pragma once

#include "routing/workload_ranking.hpp"
#include "runtime/execution_pool.hpp"
#include "runtime/step_check.hpp"

namespace tenon::core {

// What a run gave, in host memory.
struct Sample {
  Tensors inputs;
  RunOptions options;  // with the run's seeds, and nothing of the app's

  // With `outlives_the_run` it owns its elements.
  static Sample of(InputList inputs, const RunOptions& options, bool outlives_the_run);

  // Replaces reals that are all alike.
  void add_noise();
};

struct Trial {
  Host& host;
  const Graph& graph;
  BodyRunner& bodies;
  DevicePtr reference;
  std::function<std::shared_ptr<ExecutionPool>()> prepare_baseline;
  DevicePtr primary;
  ExecutionPool& candidate;
  bool is_timed = false;

  // A timed candidate is given up when its first run has taken this much more than a hopeless time.
  Milliseconds patience{};

  bool has_baseline = false;  // the reference is serving the app meanwhile
};

struct TrialOutcome {
  std::optional<Fault> fault;
  TrialRecord record;  // but for its size class and its blank
  double first_run_seconds = 0;
};

// Throws DeviceFailure if the candidate fails, and TENON_INVALID if the reference rejects the inputs.
TrialOutcome hold_trial(const Trial& trial, const Sample& sample);

// Whether the reference would take too long over this much work for anybody to wait, and is spared the whole of it.
bool is_too_heavy_for_the_reference(const Host& host, double flops);

}  // namespace tenon::core
