#include "runtime/execution_pool.hpp"

namespace tenon::core {

void ExecutionPool::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options) {
  std::unique_ptr<Execution> execution = take();
  try {
    if (!execution) execution = std::make_unique<Execution>(plan_, &bodies_);
    execution->run(inputs, outputs, options);
  } catch (...) {
    give_back(std::move(execution));
    throw;
  }
  give_back(std::move(execution));
}

void ExecutionPool::trim() {
  // A worker may be slow to free one, so that happens outside the lock.
  std::vector<std::unique_ptr<Execution>> dropped;
  const std::lock_guard lock(mutex_);
  std::ranges::move(idle_, std::back_inserter(dropped));
  idle_.clear();
}

// Empty if the caller may make a new one.
std::unique_ptr<Execution> ExecutionPool::take() {
  std::unique_lock lock(mutex_);
  while (taken_ == limit_) {
    throw_if_cancelled();
    freed_.wait_for(lock, kCancelCheck);
  }
  ++taken_;
  if (idle_.empty()) return nullptr;
  // The last one used is the likeliest to be bound to the caller's shapes.
  std::unique_ptr<Execution> execution = std::move(idle_.back());
  idle_.pop_back();
  return execution;
}

void ExecutionPool::give_back(std::unique_ptr<Execution> execution) {
  const std::lock_guard lock(mutex_);
  --taken_;
  if (execution) idle_.push_back(std::move(execution));
  freed_.notify_one();
}

}  // namespace tenon::core
