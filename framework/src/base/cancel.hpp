// Lets another thread end this one's waits, however deep in a plugin's proxy they are.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "base/error.hpp"

namespace tenon::core {

using CancelFlag = std::atomic<bool>;
using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::milliseconds;

// No wait sleeps for longer than this between looks at the flag.
inline constexpr Milliseconds kCancelCheck{10};

// While it lives, `flag` cancels this thread's work, as the flags of outer scopes still do. It may be NULL.
class CancelScope {
 public:
  // `outer` may be another thread's.
  explicit CancelScope(const CancelFlag* flag, const CancelScope* outer = current_)
      : flag_(flag), outer_(outer), before_(std::exchange(current_, this)) {}
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope() { current_ = before_; }

  static const CancelScope* current() { return current_; }

  static bool is_set(const CancelScope* scope) {
    while (scope != nullptr && (scope->flag_ == nullptr || !*scope->flag_)) scope = scope->outer_;
    return scope != nullptr;
  }

 private:
  static inline thread_local const CancelScope* current_ = nullptr;
  const CancelFlag* flag_;
  const CancelScope* outer_;
  const CancelScope* before_;
};

inline bool is_cancelled() { return CancelScope::is_set(CancelScope::current()); }

inline void throw_if_cancelled() {
  if (is_cancelled()) fail(TENON_CANCELLED, "the work was cancelled");
}

// For a mutex that may be held during a call to a device.
inline std::unique_lock<std::mutex> lock_unless_cancelled(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::try_to_lock);
  while (!lock) {
    throw_if_cancelled();
    std::this_thread::sleep_for(Milliseconds(1));
    static_cast<void>(lock.try_lock());
  }
  return lock;
}

}  // namespace tenon::core
