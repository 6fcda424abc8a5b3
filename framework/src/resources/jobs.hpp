// Work in the background, each piece on a thread of its own.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>

#include "base/cancel.hpp"

namespace tenon::core {

class Jobs {
 public:
  Jobs() = default;
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;

  // Cancels the jobs, and waits for them.
  ~Jobs();

  // What `body` throws is dropped. Does nothing once the jobs are cancelled.
  void start(std::function<void()> body);

  bool wait_until_idle(Milliseconds patience);

  // For a job. Throws when it is cancelled.
  void sleep(Milliseconds duration);

 private:
  struct Job {
    std::thread thread;
    std::atomic<bool> done{false};
  };

  std::mutex mutex_;
  std::condition_variable stopped_;
  CancelFlag stopping_{false};
  std::list<Job> jobs_;
};

}  // namespace tenon::core
