#include "runtime/execution_pool.hpp"

namespace tenon::core {

void ExecutionPool::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options) {
  Slot& slot = take();
  try {
    if (!slot.execution) slot.execution = make_execution();
    slot.execution->run(inputs, outputs, options);
  } catch (...) {
    give_back(slot);
    throw;
  }
  give_back(slot);
}

void ExecutionPool::adopt(std::unique_ptr<PlanExecution> execution) {
  Slot& slot = slots_.front();
  if (slot.is_taken.exchange(true)) return;
  if (!slot.execution) slot.execution = std::move(execution);
  give_back(slot);
}

void ExecutionPool::trim() {
  for (Slot& slot : slots_) {
    if (slot.is_taken.exchange(true)) continue;
    // A worker may be slow to free it, and the slot is free meanwhile.
    const std::unique_ptr<PlanExecution> dropped = std::move(slot.execution);
    give_back(slot);
  }
}

// Runs that don't overlap all get the first, which is then warm.
ExecutionPool::Slot* ExecutionPool::try_to_take() {
  const auto found =
      std::ranges::find_if(slots_, [](Slot& slot) { return !slot.is_taken && !slot.is_taken.exchange(true); });
  return found != slots_.end() ? &*found : nullptr;
}

ExecutionPool::Slot& ExecutionPool::take() {
  Slot* slot = try_to_take();
  while (slot == nullptr) {
    throw_if_cancelled();
    std::unique_lock lock(mutex_);
    ++waiting_;
    slot = try_to_take();
    if (slot == nullptr) freed_.wait_for(lock, kCancelCheck);
    --waiting_;
  }
  return *slot;
}

void ExecutionPool::give_back(Slot& slot) {
  slot.is_taken = false;
  if (waiting_ == 0) return;
  const std::lock_guard lock(mutex_);
  freed_.notify_one();
}

}  // namespace tenon::core
