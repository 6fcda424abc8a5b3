// What trials have shown of each model on each device. It is kept in memory, and with a `cache_dir` on disk too.
#pragma once

#include <semaphore>

#include "registry/health.hpp"

namespace tenon::core {

// A device's trial on one size class of a model, in which it gave no wrong answer.
struct TrialRecord {
  uint64_t size_class = 0;
  uint64_t blank = 0;      // if its inputs showed nothing, their digest: it then holds for those alone
  uint64_t placement = 0;  // a digest of the placement that agreed; 0 if none did
  int64_t input_elements = 0;
  int64_t output_elements = 0;

  // A run on the device, and on the reference. The first is negative if they weren't timed, and the second if the
  // reference had no room.
  double seconds = -1;
  double reference_seconds = -1;

  // Of a trial that was given up for taking too long, which one slow compile can cause. As in Backoff.
  int64_t expires = 0;

  bool is_timed() const { return seconds >= 0; }
  bool was_given_up() const { return expires != 0; }

  TENON_FIELDS(size_class, blank, placement, input_elements, output_elements, seconds, reference_seconds, expires)
};

struct DeviceVerdict {
  std::string fault;                // how it disagreed with the reference, at whatever size; empty if it never has
  double first_run_seconds = 0;     // the longest, with the compiling of kernels
  std::vector<TrialRecord> trials;  // the latest last

  TENON_FIELDS(fault, first_run_seconds, trials)
};

// Any thread may use it.
class Verdicts {
 public:
  explicit Verdicts(const Path& cache_dir) : files_(cache_dir, ".verdicts", "") {}

  DeviceVerdict get(const std::string& key);
  void update(const std::string& key, const std::function<void(DeviceVerdict&)>& change);

  // Trials in the background take turns, so that they don't spoil each other's times. Each that waits holds a copy of
  // its inputs, so only a few may.
  std::mutex turn;
  std::counting_semaphore<> places_in_line{8};

 private:
  DeviceVerdict& entry(const std::string& key);

  HealthRecord files_;
  std::mutex mutex_;
  std::map<std::string, DeviceVerdict> known_;
};

}  // namespace tenon::core
