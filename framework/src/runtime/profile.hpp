// Where the time of some runs went.
#pragma once

#include <vector>

#include "base/cancel.hpp"

namespace tenon::core {

struct Span {
  std::string name;
  std::string op;  // empty for a whole partition
  std::string device;
  Clock::time_point start;
  double seconds = 0;
};

// Several runs may add to it at once.
class Profile {
 public:
  void add(Span span) {
    const std::lock_guard lock(mutex_);
    spans_.push_back(std::move(span));
  }

  std::vector<Span> spans() const {
    const std::lock_guard lock(mutex_);
    return spans_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<Span> spans_;
};

}  // namespace tenon::core
