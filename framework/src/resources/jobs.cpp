#include "resources/jobs.hpp"

#include "platform/system.hpp"

namespace tenon::core {

Jobs::~Jobs() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stopped_.notify_all();
  for (Job& job : jobs_) job.thread.join();
}

void Jobs::start(std::function<void()> body) {
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  jobs_.remove_if([](Job& job) {
    if (!job.done) return false;
    job.thread.join();
    return true;
  });
  std::list<Job> added(1);
  added.back().thread = start_thread([this, &done = added.back().done, work = std::move(body)]() mutable {
    const CancelScope scope(&stopping_);
    sdk::catch_all(work, [](tenon_status, const char*) {});
    work = nullptr;
    done = true;
  });
  jobs_.splice(jobs_.end(), added);
}

bool Jobs::wait_until_idle(Milliseconds patience) {
  const auto deadline = Clock::now() + patience;
  std::unique_lock lock(mutex_);
  while (!std::ranges::all_of(jobs_, [](const Job& job) { return job.done.load(); })) {
    if (Clock::now() >= deadline) return false;
    stopped_.wait_for(lock, Milliseconds(1));
  }
  return true;
}

void Jobs::sleep(Milliseconds duration) {
  std::unique_lock lock(mutex_);
  stopped_.wait_for(lock, duration, [&] { return stopping_.load(); });
  throw_if_cancelled();
}

}  // namespace tenon::core
