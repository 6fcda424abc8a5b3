// Where the time of some runs went.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace tenon::core {

struct Span {
  std::string name;
  std::string op;  // empty for a whole partition
  std::string device;
  int64_t start = 0;  // in nanoseconds
  double seconds = 0;
};

struct Timing {
  uint64_t runs = 0;
  double kernel_seconds = 0;
  double wall_seconds = 0;
};

// By name, op and device.
using Timings = std::map<std::array<std::string, 3>, Timing>;

// Several runs may add to it at once.
class Profile {
 public:
  // One run of a partition. A plugin only tells lengths, so its nodes are laid end to end from `first_start`.
  void add(const Span& partition, std::span<const Span> nodes, int64_t first_start);

  std::vector<Span> spans() const;
  Timings timings() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Span> spans_;
  Timings timings_;
};

}  // namespace tenon::core
