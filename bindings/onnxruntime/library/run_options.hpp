// What a client asks of a run. Several runs may share one, and another thread may terminate them.
#pragma once

#include <mutex>

#include "library/pairs.hpp"

struct OrtRunOptions {
  tenon::ort::Entries config;
  std::optional<std::filesystem::path> profile_prefix;
  std::string tag;
  int log_level = -1;
  int log_verbosity = 0;

  // A token stays cancelled for good, so lifting a termination takes a new one.
  tenon::Cancel cancel() const {
    const std::lock_guard lock(mutex_);
    return cancel_;
  }
  void set_terminated(bool is_terminated);

 private:
  mutable std::mutex mutex_;
  tenon::Cancel cancel_;
  bool is_terminated_ = false;
};
