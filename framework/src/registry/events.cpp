#include "registry/events.hpp"

namespace tenon::core {

void EventQueue::push(Event event) {
  constexpr size_t kMostEvents = 256;
  const std::lock_guard lock(mutex_);
  if (events_.size() == kMostEvents) events_.pop_front();
  events_.push_back(std::move(event));
  if (signal_) signal_->set(true);
  pushed_.notify_one();
}

std::optional<Event> EventQueue::pop(Milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!pushed_.wait_for(lock, patience, [&] { return !events_.empty(); })) return std::nullopt;
  Event event = std::move(events_.front());
  events_.pop_front();
  if (signal_) signal_->set(!events_.empty());
  return event;
}

RawHandle EventQueue::pollable_handle() {
  const std::lock_guard lock(mutex_);
  if (!signal_) signal_.emplace().set(!events_.empty());
  return signal_->handle();
}

}  // namespace tenon::core
