// A plan, and the bounded set of executions through which threads share it.
#pragma once

#include <condition_variable>
#include <mutex>

#include "runtime/execution.hpp"

namespace tenon::core {

class ExecutionPool {
 public:
  ExecutionPool(RoutedGraph routed, BodyRunner& bodies, size_t limit)
      : plan_(std::move(routed)), bodies_(bodies), slots_(std::min(limit, kMostSlots)) {}

  const Plan& plan() const { return plan_; }

  // As PlanExecution::run. Waits while `limit` other runs are in progress, and otherwise takes no lock.
  void run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options);

  // Frees the executions that no run is using.
  void trim();

  // One that takes no slot, and the way to give it the first slot once it is warm, if that has none.
  std::unique_ptr<PlanExecution> make_execution() const { return std::make_unique<PlanExecution>(plan_, &bodies_); }
  void adopt(std::unique_ptr<PlanExecution> execution);

 private:
  static constexpr size_t kMostSlots = 1024;

  struct Slot {
    std::atomic<bool> is_taken{false};
    std::unique_ptr<PlanExecution> execution;
  };

  Slot* try_to_take();
  Slot& take();
  void give_back(Slot& slot);

  Plan plan_;
  BodyRunner& bodies_;
  std::vector<Slot> slots_;
  std::atomic<size_t> waiting_{0};
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace tenon::core
