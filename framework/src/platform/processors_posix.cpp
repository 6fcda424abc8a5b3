#include <sched.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/posix.hpp"
#include "platform/processors.hpp"
#include "platform/system_files.hpp"

namespace tenon::core {
namespace {

std::vector<int> allowed_processors() {
  std::vector<int> processors;
#if defined(TENON_LINUX_CALLS)
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
    for (int i = 0; i < CPU_SETSIZE; ++i) {
      if (CPU_ISSET(i, &allowed)) processors.push_back(i);
    }
    return processors;
  }
#endif
  processors.resize(std::max(std::thread::hardware_concurrency(), 1U));
  std::iota(processors.begin(), processors.end(), 0);
  return processors;
}

// Two threads on one core share its vector units, and halve each other's caches.
size_t count_cores(std::span<const int> processors, const Path& root) {
  std::set<std::string> cores;
  for (const int processor : processors) {
    const std::string name = concat("cpu", processor);
    const std::string siblings = text_in(root / "sys/devices/system/cpu" / name / "topology/thread_siblings_list");
    cores.insert(siblings.empty() ? name : siblings);
  }
  return cores.size();
}

// In whole processors, rounded down: a group that overruns its quota is stopped until the next period.
size_t quota_of(const Path& group) {
  std::vector<std::string> words = split(text_in(group / "cpu.max"), ' ');
  if (words.size() != 2) words = {text_in(group / "cpu.cfs_quota_us"), text_in(group / "cpu.cfs_period_us")};
  const int64_t quota = parse_integer(words[0]).value_or(0);
  const int64_t period = parse_integer(words[1]).value_or(0);
  return quota > 0 && period > 0 ? static_cast<size_t>(quota / period) : SIZE_MAX;
}

// Each line is "number:controllers:path". The second version of control groups names no controllers.
size_t least_quota(const Path& root) {
  size_t least = SIZE_MAX;
  for (const std::string& line : split(text_in(root / "proc/self/cgroup"), '\n')) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && std::ranges::count(split(fields[1], ','), "cpu") == 0) continue;
    Path group = root / "sys/fs/cgroup" / fields[1];
    least = std::min(least, quota_of(group));
    const Path path = line.substr(fields[0].size() + fields[1].size() + 2);
    for (const Path& part : path.relative_path()) least = std::min(least, quota_of(group /= part));
  }
  return least;
}

}  // namespace

size_t available_processors() { return allowed_processors().size(); }

size_t usual_thread_count() { return usual_thread_count(allowed_processors(), "/"); }

size_t usual_thread_count(std::span<const int> processors, const Path& root) {
  return std::max<size_t>(std::min(count_cores(processors, root), least_quota(root)), 1);
}

}  // namespace tenon::core
