#include "threads.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace tenon::node {
namespace {

using namespace std::chrono_literals;

class Threads {
 public:
  bool add(std::function<void()> work) {
    std::unique_lock lock(mutex_);
    if (queue_.size() >= spinning_ + sleeping_ && count_ < std::max(16U, 2 * processors_)) {
      // The lock keeps it from ending before it is detached, which is unsafe with MinGW's winpthreads.
      std::thread([this] { serve(); }).detach();
      ++count_;
    }
    queue_.push_back(std::move(work));
    const bool is_awaited = queue_.size() <= spinning_;
    lock.unlock();
    ++added_;
    if (!is_awaited) woken_.notify_one();
    return is_awaited;
  }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (await_work(lock)) {
      std::function<void()> work = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      std::exchange(work, nullptr)();
      lock.lock();
    }
    --count_;
  }

  // The next call often follows at once, and waking a thread takes longer than a small op.
  bool await_work(std::unique_lock<std::mutex>& lock) {
    if (queue_.empty() && spinning_ == 0 && processors_ > 1) {
      const uint64_t seen = added_;
      ++spinning_;
      lock.unlock();
      spin_until(100us, [&] { return added_ != seen; });
      lock.lock();
      --spinning_;
    }
    ++sleeping_;
    const bool has_work = woken_.wait_for(lock, 5s, [&] { return !queue_.empty(); });
    --sleeping_;
    return has_work;
  }

  const unsigned processors_ = std::thread::hardware_concurrency();
  std::mutex mutex_;
  std::condition_variable woken_;
  std::deque<std::function<void()>> queue_;
  std::atomic<uint64_t> added_ = 0;
  size_t count_ = 0;
  size_t spinning_ = 0;
  size_t sleeping_ = 0;
};

}  // namespace

bool run_in_background(std::function<void()> work) {
  static Threads& threads = *new Threads;  // its threads may outlive `main`
  return threads.add(std::move(work));
}

}  // namespace tenon::node
