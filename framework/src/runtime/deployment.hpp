// A graph on the devices that have earned it. Any number of threads may run it at once.
//
//   run --> workload --> assignment --> plan --> result
//                            ^            |
//                            |            | a device fails, or the workload is new
//                          ranking <------+
//                          ^   |
//                  verdict |   | the best placement has yet to earn it
//                          trial, while the reference answers
#pragma once

#include "runtime/assignments.hpp"
#include "runtime/trial.hpp"

namespace tenon::core {

class Bodies;

class Deployment {
 public:
  struct Setup {
    Host& host;
    const Graph& graph;
    std::string name;  // of the model, for events; empty for none
    size_t max_concurrent_runs = 1;
    bool holds_trials = true;                 // else it believes every device, and goes by rank
    bool folds = true;                        // the constant parts of lowerings
    std::function<uint64_t()> digest{};       // as for ModelVerdicts
    std::function<void()> after_preparing{};  // a plan
  };

  // Prepares nothing yet.
  Deployment(Setup setup, RoutingRequest routing_request);
  ~Deployment();

  const Setup& setup() const { return setup_; }
  const ModelVerdicts& verdicts() const { return verdicts_; }
  RoutingRequest routing_request() const;

  // Gets ready for the likeliest run. Throws if the graph can't be placed.
  void prepare();

  // Of the last run, or of the next if there has been none, with the bodies that have run so far.
  RoutingSummary routing() const;

  // Where the likeliest run would go once its trials have been passed. An unsupported node is no error.
  RoutingSummary preview() const;

  // As PlanExecution::run. A part that its device refuses moves on for good; one whose device is lost may come back.
  void run(InputList inputs, std::span<Tensor> outputs, const RunOptions& options = {});

  // Moves to better devices, if there are any, while the runs go on.
  void reconsider();

  // The same with another device first, and no device excluded. If it throws, the routing request is as it was.
  void prefer(const DeviceSelector& device);

  // Frees the memory that runs work in, but for the runs in progress.
  void trim() const;

  // Whether the trials in the background, and its bodies', ended in time.
  bool wait_until_settled(Clock::time_point deadline);

 private:
  // Why a workload is being assigned.
  struct AssignmentRequest {
    Workload workload;
    std::optional<InputList> inputs{};  // if a run is waiting
    RunOptions options{};
    Exclusions passing{};  // until that run is over
    std::optional<DeviceFailure> cause{};
    bool ends_trials = false;  // those in the background have done what they can
  };

  // ---- deployment.cpp: runs

  bool verifies() const;
  Workload classify(InputList inputs);
  Workload likeliest_workload() const;
  AssignmentPtr assignment_for(InputList inputs, const RunOptions& options);
  void run_on(const AssignmentPtr& assignment, InputList inputs, std::span<Tensor> outputs, RunOptions options);
  void run_on_reference(InputList inputs, std::span<Tensor> outputs, RunOptions options);
  bool confirms_error(const Assignment& assignment, InputList inputs, const RunOptions& options);
  bool has_left_the_reference() const;
  void revoke_verdicts();

  // ---- deployment_planning.cpp: these but the last four need `planning_mutex_`

  AssignmentPtr assign(AssignmentRequest& request);
  AssignmentPtr propose(const AssignmentRequest& request, const Exclusions& exclusions,
                        std::shared_ptr<ExecutionPool>& tried);
  PlanChoice interim_plan(const AssignmentRequest& request, const WorkloadRanking& ranking,
                          const Exclusions& exclusions);
  void publish(const AssignmentPtr& assignment, const std::optional<DeviceFailure>& cause);
  void reassign(const Assignment& assignment);
  Exclusions exclusions() const;
  void note(const DeviceFailure& failure, Exclusions& lasting, Exclusions& passing);
  std::shared_ptr<ExecutionPool> prepared(RoutedGraph routed);
  std::shared_ptr<ExecutionPool> prepared_baseline(const WorkloadRanking& ranking, const Exclusions& exclusions);

  // ---- deployment_trials.cpp

  struct TrialRequest {
    const Workload& workload;
    const Sample& sample;
    uint64_t blank = 0;
    Milliseconds patience{};
    const Assignment* meanwhile = nullptr;
  };

  bool waits_for_trial(const WorkloadRanking& ranking, const Workload& workload, const Exclusions& exclusions) const;
  std::shared_ptr<ExecutionPool> hold_trial_of(Candidate candidate, const WorkloadRanking& ranking,
                                               const Exclusions& exclusions, const TrialRequest& trial);
  void start_trials(const AssignmentPtr& assignment, InputList inputs, const RunOptions& options);
  void hold_trials(const Assignment& assignment, const Sample& sample);

  Setup setup_;
  uint64_t serial_;
  ModelVerdicts verdicts_;
  Classifier classifier_;
  std::unique_ptr<Bodies> bodies_;

  mutable std::mutex state_mutex_;  // for the next three, and never held for long
  RoutingRequest routing_request_;
  Exclusions exclusions_;
  std::vector<std::weak_ptr<ExecutionPool>> pools_;  // workloads that are placed alike share one

  std::mutex planning_mutex_;
  Assignments assignments_;
  std::atomic<bool> has_lost_a_device_{false};
  std::atomic<bool> has_told_of_a_fault_{false};
  Jobs jobs_;  // last, so that they end first
};

// What a device may need for compiling kernels, on top of a run.
inline constexpr Milliseconds kTimeToCompile{10'000};

}  // namespace tenon::core
