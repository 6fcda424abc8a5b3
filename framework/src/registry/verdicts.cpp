#include "registry/verdicts.hpp"

namespace tenon::core {

DeviceVerdict& Verdicts::entry(const std::string& key) {
  constexpr size_t kMostKnown = 16384;
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (known_.size() >= kMostKnown) known_.erase(known_.begin());
  return known_[key] = files_.get<DeviceVerdict>(key).value_or(DeviceVerdict());
}

DeviceVerdict Verdicts::get(const std::string& key) {
  const std::lock_guard lock(mutex_);
  DeviceVerdict& verdict = entry(key);
  std::erase_if(verdict.trials,
                [](const TrialRecord& trial) { return trial.was_given_up() && trial.expires < Backoff::now(); });
  return verdict;
}

void Verdicts::update(const std::string& key, const std::function<void(DeviceVerdict&)>& change) {
  const std::lock_guard lock(mutex_);
  DeviceVerdict& verdict = entry(key);
  // Another app may have found a fault meanwhile.
  if (verdict.fault.empty()) verdict.fault = files_.get<DeviceVerdict>(key).value_or(DeviceVerdict()).fault;
  change(verdict);
  files_.put(key, verdict);
}

}  // namespace tenon::core
