// What is remembered of one backend from start to start: its devices, their tests, and what went wrong.
#pragma once

#include "config/config.hpp"
#include "loading/source.hpp"

namespace tenon::core {

// Failures in a row, each of which keeps something out of use for longer. Times are milliseconds since 1970.
struct Backoff {
  int64_t count = 0;
  int64_t until = 0;
  std::string timeouts;  // under others, the verdict might have been different
  std::string reason;

  static int64_t now();

  // For a crash or a time-out: a minute, and then four times as long each time, up to a day.
  void back_off(const Config& config, int64_t time = now());

  // For a loss. From the config's count on, it is an hour and then twice as long each time, up to a day. An hour of
  // good behaviour clears the count, so a machine that sleeps every night never gets there.
  void count_loss(const Config& config, const std::string& why, int64_t time = now());

  bool is_active(const Config& config, int64_t time = now()) const;

  TENON_FIELDS(count, until, timeouts, reason)
};

struct TestResult {
  bool passed = false;
  bool is_final = true;  // else it is tried again when the backoff is over
  std::string reason;    // why it failed, or why features are masked
  std::set<std::string> failed_features;
  Backoff backoff;

  TENON_FIELDS(passed, is_final, reason, failed_features, backoff)
};

struct SavedListing {
  Listing listing;
  std::string environment;                 // of what the listing watches
  std::map<std::string, Backoff> backoff;  // by driver

  TENON_FIELDS(listing, environment, backoff)
};

// Each entry is a file of its own that is replaced whole, so several apps may share the folder.
class HealthRecord {
 public:
  // Raise it when a record's fields change, or the self-test does.
  static constexpr int kFormat = 3;

  // `build` is the plugin's. With no `cache_dir`, nothing is remembered.
  HealthRecord(const Path& cache_dir, const std::string& backend, const std::string& build);

  static void clear(const Path& cache_dir);

  template <class T>
  std::optional<T> get(const std::string& key) const {
    try {
      if (const std::optional<std::string> bytes = files_.get(key)) return Decoder(*bytes).read<T>();
    } catch (const Malformed&) {
      // It counts as missing.
    }
    return std::nullopt;
  }

  template <class T>
  void put(const std::string& key, const T& value) const {
    files_.put(key, encoded(value));
  }

 private:
  FileCache files_;
};

// The present state of the files and variables that `listing` watches.
std::string environment_of(const Listing& listing);

}  // namespace tenon::core
