#include "resources/thread_pool.hpp"

#include <algorithm>
#include <chrono>

#include "base/error.hpp"
#include "platform/system.hpp"

namespace tenon::core {
namespace {

// In cycles. Handing work to another core costs a few thousand.
constexpr double kLeastSharedCost = 16000;
constexpr double kLeastChunkCost = 4000;
constexpr size_t kChunksPerShare = 16;
constexpr int kSpinsPerYield = 256;
constexpr std::chrono::milliseconds kLongestSpin{1};

bool is_open(uint64_t epoch) { return epoch % 2 != 0; }

// Yields now and then, in case the thread that we wait for needs this very core.
template <class Condition>
bool spin_briefly_until(const Condition& condition) {
  for (int spin = 0; spin < kSpinsPerYield; ++spin) {
    if (condition()) return true;
    relax_processor();
  }
  std::this_thread::yield();
  return false;
}

}  // namespace

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::parallel_for(size_t count, double item_cost, tenon_range_work task, void* context) noexcept {
  if (count == 0) return;
  const size_t workers = shares_.size();
  const bool worth_sharing = workers > 1 && count > 1 && item_cost * static_cast<double>(count) >= kLeastSharedCost;
  if (!worth_sharing || is_alone_ || busy_.exchange(true, std::memory_order_acquire)) return task(context, 0, count, 0);
  if (!started_) start_workers();

  task_ = task;
  context_ = context;
  chunk_ = std::max(static_cast<size_t>(kLeastChunkCost / item_cost) + 1, count / (workers * kChunksPerShare));
  size_t begin = 0;
  for (size_t worker = 0; worker < workers; ++worker) {
    shares_[worker].next.store(begin, std::memory_order_relaxed);
    begin += count / workers + (worker < count % workers ? 1 : 0);
    shares_[worker].end = begin;
  }
  ++epoch_;
  if (sleepers_ != 0) {
    {
      const std::lock_guard lock(mutex_);
    }  // a worker between its last look and its sleep holds this
    wake_.notify_all();
  }
  take_items(0);
  ++epoch_;
  while (!spin_briefly_until([&] { return inside_ == 0; })) {
  }
  busy_.store(false, std::memory_order_release);
}

// If the system refuses a thread, the others take over its share.
void ThreadPool::start_workers() noexcept {
  started_ = true;
  sdk::catch_all(
      [&] {
        threads_.reserve(shares_.size());
        for (size_t worker = 1; worker < shares_.size(); ++worker) {
          threads_.push_back(start_thread([this, worker] { serve(worker); }));
        }
      },
      [](tenon_status, const char*) {});
}

void ThreadPool::serve(size_t worker) {
  for (uint64_t seen = 0; !stopping_;) {
    wait_for_job(seen);
    ++inside_;
    seen = epoch_;
    if (is_open(seen)) take_items(worker);
    --inside_;
  }
}

void ThreadPool::wait_for_job(uint64_t seen) {
  const auto has_news = [&] {
    const uint64_t epoch = epoch_;
    return (is_open(epoch) && epoch != seen) || stopping_;
  };
  const auto deadline = std::chrono::steady_clock::now() + kLongestSpin;
  while (runs_ != 0 && std::chrono::steady_clock::now() < deadline) {
    if (spin_briefly_until(has_news)) return;
  }
  // Any new epoch ends the sleep, even if its job has closed: a run has begun, and its next job should find us awake.
  const uint64_t asleep_at = epoch_;
  std::unique_lock lock(mutex_);
  ++sleepers_;
  wake_.wait(lock, [&] { return epoch_ != asleep_at || has_news(); });
  --sleepers_;
}

void ThreadPool::take_items(size_t worker) {
  for (size_t i = 0; i < shares_.size(); ++i) {
    Share& share = shares_[(worker + i) % shares_.size()];
    while (share.next.load(std::memory_order_relaxed) < share.end) {
      const size_t begin = share.next.fetch_add(chunk_, std::memory_order_relaxed);
      if (begin < share.end) task_(context_, begin, std::min(begin + chunk_, share.end), worker);
    }
  }
}

}  // namespace tenon::core
