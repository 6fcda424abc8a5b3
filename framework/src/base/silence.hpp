// How long a device may show no sign of life, and the clock that measures it.
#pragma once

#include <algorithm>

#include "base/cancel.hpp"

namespace tenon::core {

// While it lives, a run that this thread gives to a worker is a loss after `limit` without progress, if that is less
// than run_timeout_ms. The bind before a run may compile, and keeps the whole time-out. 0 is no limit.
class SilenceLimit {
 public:
  explicit SilenceLimit(Milliseconds limit) : before_(std::exchange(current_, limit)) {}
  SilenceLimit(const SilenceLimit&) = delete;
  SilenceLimit& operator=(const SilenceLimit&) = delete;
  ~SilenceLimit() { current_ = before_; }

  static Milliseconds current() { return current_; }

 private:
  static inline thread_local Milliseconds current_{0};
  Milliseconds before_;
};

// The time that a thread has spent watching, for one that looks every kCancelCheck. A long gap between two looks means
// that the app was paused or the machine asleep, and most likely the watched process with it, so it counts for little.
class WatchedTime {
 public:
  Clock::duration look(Clock::time_point now = Clock::now()) {
    constexpr Clock::duration kLongestGap = 10 * kCancelCheck;
    return total_ += std::clamp(now - std::exchange(last_, now), Clock::duration(), kLongestGap);
  }

 private:
  Clock::time_point last_ = Clock::now();
  Clock::duration total_{};
};

}  // namespace tenon::core
