// What a host tells its app. Each event is logged too.
#pragma once

#include <condition_variable>
#include <deque>
#include <optional>

#include "base/cancel.hpp"
#include "base/log.hpp"
#include "platform/handle.hpp"

namespace tenon::core {

enum class EventKind {
  kDeviceReady = 1,
  kDeviceFailed,
  kFeatureMasked,
  kDeviceLost,
  kDeviceQuarantined,
  kSessionMoved,
  kResultRejected,
  kDeviceOutpaced
};

struct Event {
  EventKind kind;
  std::string backend;
  std::string device_id;
  std::string message;
  tenon_log_level level = TENON_LOG_WARNING;
};

// It keeps the latest few hundred, so an app that never looks loses no memory to it.
class EventQueue {
 public:
  void push(Event event);
  std::optional<Event> pop(Milliseconds patience);

  // Readable while there is an event.
  RawHandle pollable_handle();

 private:
  std::mutex mutex_;
  std::condition_variable pushed_;
  std::deque<Event> events_;
  std::optional<PollableSignal> signal_;
};

}  // namespace tenon::core
