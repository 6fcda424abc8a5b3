// A thread that is detached when this object goes, unless it has been joined. Use it instead of std::thread::detach.
//
// The thread can't end before then. MinGW's winpthreads recycles the record of a thread that is detached just as it
// ends. That thread's exit then wipes the record under its next owner, which spins for ever or never runs.
#pragma once

#include <memory>
#include <mutex>

#include "platform/system.hpp"

namespace tenon::core {

class DetachableThread {
 public:
  // A driver's threads and child processes inherit the signal mask, so a worker leaves it alone.
  enum class Signals { kBlocked, kInherited };

  explicit DetachableThread(std::function<void()> body, Signals signals = Signals::kBlocked) {
    auto gated = [gate = gate_, work = std::move(body)] {
      work();
      const std::lock_guard may_end(*gate);
    };
    thread_ = signals == Signals::kBlocked ? start_thread(std::move(gated)) : std::thread(std::move(gated));
  }
  DetachableThread(const DetachableThread&) = delete;
  DetachableThread& operator=(const DetachableThread&) = delete;
  ~DetachableThread() {
    if (thread_.joinable()) thread_.detach();
  }

  void join() {
    closed_.unlock();
    thread_.join();
  }

 private:
  std::shared_ptr<std::mutex> gate_ = std::make_shared<std::mutex>();
  std::unique_lock<std::mutex> closed_{*gate_};
  std::thread thread_;
};

}  // namespace tenon::core
