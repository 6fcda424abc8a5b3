// The threads that the host lends to plugins.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "tenon/abi/services.h"

namespace tenon::core {

class ThreadPool {
 public:
  // The caller of parallel_for is worker 0. The others start when they are first needed.
  explicit ThreadPool(size_t worker_count) : shares_(worker_count) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  size_t worker_count() const { return shares_.size(); }

  // As tenon_services.parallel_for.
  void parallel_for(size_t count, double item_cost, tenon_range_work task, void* context) noexcept;

  // While one of these lives, idle workers spin for a moment before they sleep, since the next job is close.
  class Run {
   public:
    explicit Run(ThreadPool& pool) : pool_(pool) { ++pool_.runs_; }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() { --pool_.runs_; }

   private:
    ThreadPool& pool_;
  };

  // While one of these lives, this thread shares no work.
  class Alone {
   public:
    explicit Alone(bool is_wanted) : before_(std::exchange(is_alone_, is_alone_ || is_wanted)) {}
    Alone(const Alone&) = delete;
    Alone& operator=(const Alone&) = delete;
    ~Alone() { is_alone_ = before_; }

   private:
    bool before_;
  };

 private:
  static inline thread_local bool is_alone_ = false;

  // Each worker starts on its own contiguous items, which keeps their data in its cache from job to job.
  struct alignas(128) Share {
    std::atomic<size_t> next{0};
    size_t end = 0;
  };

  void start_workers() noexcept;
  void serve(size_t worker);
  void wait_for_job(uint64_t seen);
  void take_items(size_t worker);

  std::vector<Share> shares_;
  tenon_range_work task_ = nullptr;
  void* context_ = nullptr;
  size_t chunk_ = 1;

  alignas(128) std::atomic<uint64_t> epoch_{0};  // odd while a job is open to workers
  std::atomic<size_t> runs_{0};
  std::atomic<bool> stopping_{false};
  alignas(128) std::atomic<size_t> inside_{0};  // workers that may be reading the job
  alignas(128) std::atomic<bool> busy_{false};
  std::atomic<size_t> sleepers_{0};

  bool started_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::thread> threads_;
};

}  // namespace tenon::core
