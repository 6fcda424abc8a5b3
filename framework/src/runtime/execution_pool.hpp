// A plan, and the bounded set of executions through which threads share it.
#pragma once

#include <condition_variable>
#include <mutex>

#include "runtime/execution.hpp"

namespace tenon::core {

class ExecutionPool {
 public:
  ExecutionPool(RoutedGraph routed, BodyRunner& bodies, size_t limit)
      : plan_(std::move(routed)), bodies_(bodies), limit_(limit) {
    idle_.reserve(limit);
  }

  const Plan& plan() const { return plan_; }

  // As Execution::run. Waits while `limit` other runs are in progress.
  void run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options);

  // Frees the executions that no run is using.
  void trim();

  std::atomic<bool> is_verified{false};

 private:
  std::unique_ptr<Execution> take();
  void give_back(std::unique_ptr<Execution> execution);

  Plan plan_;
  BodyRunner& bodies_;
  size_t limit_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<std::unique_ptr<Execution>> idle_;
  size_t taken_ = 0;
};

}  // namespace tenon::core
