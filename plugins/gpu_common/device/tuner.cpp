#include "device/tuner.hpp"

#include <chrono>
#include <utility>

#include "tenon/abi/ext/background.h"

namespace tenon::gpu {
namespace {

using Clock = std::chrono::steady_clock;

// For each time that a device is opened. What is left is tuned the next time.
constexpr double kBudgetSeconds = 10;
constexpr std::chrono::seconds kLongestWait{2};

// A command that is soon over starts nothing, and a trial's timings aren't disturbed.
constexpr std::chrono::seconds kDelay{2};
constexpr std::chrono::milliseconds kPause{50};

// A smaller gain may be noise.
constexpr double kLeastGain = 0.95;

const tenon_background* background_of(const Gpu& gpu) {
  return gpu.services().extension<tenon_background>(TENON_BACKGROUND_EXTENSION, TENON_BACKGROUND_REVISION);
}

std::string cache_key_of(const Gpu& gpu) { return "tiles " + gpu.cache_key(); }

}  // namespace

Tuner::~Tuner() {
  {
    const std::lock_guard lock(state_->mutex);
    state_->is_closed = true;
    state_->closing.notify_all();
  }
  const std::lock_guard last_step(state_->step_mutex);
}

Tuner::Choice Tuner::choice(uint64_t key) const {
  const std::lock_guard lock(state_->mutex);
  const Record& record = state_->record_of(key);
  return {record.candidate, record.tried};
}

bool Tuner::works_in_background() const {
  return !state_->gpu.options().waits_for_tuning && background_of(state_->gpu) != nullptr;
}

void Tuner::tune(std::span<const TuningProblem> problems) {
  if (problems.empty()) return;
  std::unique_lock lock(state_->mutex);
  for (const TuningProblem& problem : problems) state_->queue.try_emplace(problem.key, problem);
  if (!works_in_background()) {
    lock.unlock();
    const auto end = Clock::now() + kLongestWait;
    while ((state_->gpu.options().waits_for_tuning || Clock::now() < end) && state_->step()) {
    }
    return;
  }
  if (state_->has_thread || state_->seconds_spent >= kBudgetSeconds) return;
  using Share = std::shared_ptr<State>;
  const auto work = [](void* share) noexcept {
    (*std::unique_ptr<Share>(static_cast<Share*>(share)))->work_in_background();
  };
  auto* const share = new Share(state_);
  state_->has_thread =
      background_of(state_->gpu)->start(state_->gpu.services().abi()->context, work, share) == TENON_OK;
  if (!state_->has_thread) delete share;
}

Tuner::Record& Tuner::State::record_of(uint64_t key) {
  if (!std::exchange(is_loaded, true)) {
    const std::string saved = gpu.services().cache_get(cache_key_of(gpu)).value_or("");
    for (size_t i = 0; i < saved.size() / sizeof(Record); ++i) {
      const auto record = sdk::load<Record>(saved.data(), i);
      records[record.key] = record;
    }
  }
  return records.try_emplace(key, Record{key}).first->second;
}

void Tuner::State::save() {
  std::string saved;
  for (const auto& [key, record] : records) {
    if (record.tried > 1) saved.append(reinterpret_cast<const char*>(&record), sizeof(record));
  }
  gpu.services().cache_put(cache_key_of(gpu), saved);
}

bool Tuner::State::step() {
  const std::lock_guard own_step(step_mutex);
  std::unique_lock lock(mutex);
  if (is_closed || seconds_spent >= kBudgetSeconds) return false;
  std::erase_if(queue, [&](const auto& each) { return record_of(each.first).tried >= each.second.candidate_count; });
  if (queue.empty()) return false;
  // The heaviest work comes first, and its less likely candidates give way to the likelier ones of lighter work.
  const TuningProblem problem = std::ranges::max_element(queue, {}, [&](const auto& each) {
                                  return each.second.flops / record_of(each.first).tried;
                                })->second;
  // It counts as tried from now on, so one that crashes its driver does so only once.
  const uint32_t candidate = record_of(problem.key).tried++;
  save();
  lock.unlock();

  const auto start = Clock::now();
  double ratio = 1;
  sdk::catch_all([&] { ratio = problem.measure(candidate); }, [](tenon_status, const char*) {});
  lock.lock();
  seconds_spent += std::chrono::duration<double>(Clock::now() - start).count();
  if (Record& record = record_of(problem.key); ratio < kLeastGain * record.ratio) {
    record.candidate = candidate;
    record.ratio = ratio;
    ++generation;
    save();
  }
  return true;
}

void Tuner::State::work_in_background() {
  const auto pause = [&](Clock::duration time) {
    std::unique_lock lock(mutex);
    closing.wait_for(lock, time, [&] { return is_closed; });
  };
  sdk::catch_all(
      [&] {
        for (pause(kDelay); step();) pause(kPause);
      },
      [](tenon_status, const char*) {});
  const std::lock_guard lock(mutex);
  has_thread = false;
}

}  // namespace tenon::gpu
