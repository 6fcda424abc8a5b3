#include "runtime/profile.hpp"

namespace tenon::core {

void Profile::add(const Span& partition, std::span<const Span> nodes, int64_t first_start) {
  std::map<Timings::key_type, double> own;
  double total = 0;
  const std::lock_guard lock(mutex_);
  for (const Span& node : nodes) {
    spans_.emplace_back(node).start = first_start + static_cast<int64_t>(total * 1e9);
    own[{node.name, node.op, node.device}] += node.seconds;
    total += node.seconds;
  }
  spans_.push_back(partition);
  for (const auto& [node, seconds] : own) {
    Timing& timing = timings_[node];
    ++timing.runs;
    timing.kernel_seconds += seconds;
    timing.wall_seconds += partition.seconds * (total > 0 ? seconds / total : 1 / static_cast<double>(own.size()));
  }
}

std::vector<Span> Profile::spans() const {
  const std::lock_guard lock(mutex_);
  return spans_;
}

Timings Profile::timings() const {
  const std::lock_guard lock(mutex_);
  return timings_;
}

}  // namespace tenon::core
