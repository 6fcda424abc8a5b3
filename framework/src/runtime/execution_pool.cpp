#include "runtime/execution_pool.hpp"

namespace tenon::core {

void ExecutionPool::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options) {
  Seat& seat = take();
  try {
    if (!seat.execution) seat.execution = make_execution();
    seat.execution->run(inputs, outputs, options);
  } catch (...) {
    give_back(seat);
    throw;
  }
  give_back(seat);
}

void ExecutionPool::adopt(std::unique_ptr<Execution> execution) {
  Seat& seat = seats_.front();
  if (seat.is_taken.exchange(true)) return;
  if (!seat.execution) seat.execution = std::move(execution);
  give_back(seat);
}

void ExecutionPool::trim() {
  for (Seat& seat : seats_) {
    if (seat.is_taken.exchange(true)) continue;
    // A worker may be slow to free it, and the seat is free meanwhile.
    const std::unique_ptr<Execution> dropped = std::move(seat.execution);
    give_back(seat);
  }
}

// Runs that don't overlap all get the first, which is then warm.
ExecutionPool::Seat* ExecutionPool::try_to_take() {
  const auto found =
      std::ranges::find_if(seats_, [](Seat& seat) { return !seat.is_taken && !seat.is_taken.exchange(true); });
  return found != seats_.end() ? &*found : nullptr;
}

ExecutionPool::Seat& ExecutionPool::take() {
  Seat* seat = try_to_take();
  while (seat == nullptr) {
    throw_if_cancelled();
    std::unique_lock lock(mutex_);
    ++waiting_;
    seat = try_to_take();
    if (seat == nullptr) freed_.wait_for(lock, kCancelCheck);
    --waiting_;
  }
  return *seat;
}

void ExecutionPool::give_back(Seat& seat) {
  seat.is_taken = false;
  if (waiting_ == 0) return;
  const std::lock_guard lock(mutex_);
  freed_.notify_one();
}

}  // namespace tenon::core
