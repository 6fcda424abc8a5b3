// Which plan serves each workload of a graph. Runs read it with no lock.
#pragma once

#include "base/published.hpp"
#include "routing/workload.hpp"
#include "runtime/execution_pool.hpp"

namespace tenon::core {

// What holds for the runs of one workload, until another takes its place.
struct PlanChoice {
  std::shared_ptr<ExecutionPool> pool;
  std::vector<std::string> reasons;  // by placement, since the plan may have been made for another workload
  DevicePtr primary;                 // of the devices that had to earn it; empty if none did

  bool may_serve = true;  // else it has only been prepared, and the next run holds its trial
  bool is_sole = false;   // no device contests the graph, so it serves every workload
  uint64_t blank = 0;     // it has only been earned for the blank inputs with this digest

  // Data can decide the size of a result, and then the inputs' class doesn't tell that of the work.
  int64_t most_output_elements = INT64_MAX;

  Milliseconds silence_with_new_shapes{0};  // as in RunOptions
};

struct Assignment : PlanChoice {
  Assignment(Workload given, PlanChoice choice, bool is_open)
      : PlanChoice(std::move(choice)), workload(std::move(given)), is_pending(is_open), wants_inputs(is_open) {}

  const Workload workload;

  // A trial is due in the background, and has yet to get a run's inputs.
  const bool is_pending;
  std::atomic<bool> wants_inputs;

  // The app's own best time on inputs of the trial's size. A run in the background has to share the threads.
  std::atomic<int64_t> trial_elements{-1};
  std::atomic<int64_t> least_nanoseconds{INT64_MAX};
};

using AssignmentPtr = std::shared_ptr<Assignment>;

// One thread at a time may change it.
class Assignments {
 public:
  using List = std::vector<AssignmentPtr>;

  Assignments() { list_.exchange(std::make_shared<List>()); }

  List all() const { return *list_.get(); }

  // These may give nothing.
  AssignmentPtr sole() const;
  AssignmentPtr find(const Workload& workload) const;
  AssignmentPtr latest() const;

  void note_use(const AssignmentPtr& assignment) { latest_.store(assignment.get(), std::memory_order_relaxed); }

  // Takes the place of its workload's, and of one that only stood in for workloads to come.
  void add(const AssignmentPtr& assignment);
  void remove_if(const std::function<bool(const Assignment&)>& is_outdated);

 private:
  Published<List> list_;
  std::atomic<const Assignment*> latest_{nullptr};  // only ever compared
};

}  // namespace tenon::core
