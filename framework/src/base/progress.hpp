// Tells the task that this thread belongs to, if there is one, how far its work has got.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

namespace tenon::core {

enum class Activity { kStarting = 1, kFetching, kReading, kPreparing, kRunning };

// A piece of work with `total` steps. One that begins within another is a part of that one's step, and stays silent.
class Progress {
 public:
  using Listener = std::function<void(Activity, uint64_t done, uint64_t total)>;

  // For this thread. It may be NULL.
  static void listen(const Listener* listener) { listener_ = listener; }

  Progress(Activity activity, uint64_t total) : activity_(activity), total_(total) {
    if (listener_ == nullptr) return;
    outer_ = std::exchange(current_, this);
    is_heard_ = outer_ == nullptr;
    tell(0);
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (current_ == this) current_ = outer_;
  }

  void set_total(uint64_t total) { total_ = total; }

  void reach(uint64_t done) {
    base_ = done;
    if (done > told_) tell(done);
  }

  // For a callee, which counts from the last reach() of the work in progress.
  static void advance(uint64_t steps) {
    if (current_ == nullptr || steps > current_->total_) return;
    const uint64_t done = std::min(current_->base_ + steps, current_->total_);
    if (done > current_->told_) current_->tell(done);
  }

 private:
  void tell(uint64_t done) {
    if (is_heard_) (*listener_)(activity_, told_ = done, total_);
  }

  static inline thread_local const Listener* listener_ = nullptr;
  static inline thread_local Progress* current_ = nullptr;

  Activity activity_;
  uint64_t total_;
  uint64_t base_ = 0;
  uint64_t told_ = 0;
  Progress* outer_ = nullptr;
  bool is_heard_ = false;
};

}  // namespace tenon::core
