#include "registry/health.hpp"

#include "platform/folders.hpp"
#include "platform/system.hpp"

namespace tenon::core {
namespace {

constexpr uint64_t kMostBytes = uint64_t{4} << 20;

constexpr int64_t kMinute = 60'000;
constexpr int64_t kHour = 60 * kMinute;
constexpr int64_t kDay = 24 * kHour;

int64_t doubled(int64_t first, int64_t times) { return std::min(first << std::clamp<int64_t>(times, 0, 20), kDay); }

// A record may hold any number.
int64_t sane(int64_t count) { return std::clamp<int64_t>(count, 0, INT32_MAX); }

std::string timeouts_of(const Config& config) { return concat(config.probe_timeout_ms, ' ', config.run_timeout_ms); }

}  // namespace

int64_t Backoff::now() {
  return std::chrono::duration_cast<Milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

void Backoff::back_off(const Config& config, int64_t time) {
  count = sane(count);
  until = time + doubled(kMinute, 2 * count++);
  timeouts = timeouts_of(config);
}

void Backoff::count_loss(const Config& config, const std::string& why, int64_t time) {
  count = time - kHour > until ? 1 : sane(count) + 1;
  until = time + (count >= config.quarantine_after ? doubled(kHour, count - config.quarantine_after) : -1);
  timeouts = timeouts_of(config);
  reason = why;
}

// An end that is over a day away means that the clock has been put back.
bool Backoff::is_active(const Config& config, int64_t time) const {
  return time < until && until <= time + kDay && timeouts == timeouts_of(config);
}

HealthRecord::HealthRecord(const Path& cache_dir, const std::string& backend, const std::string& build)
    : files_(cache_dir.empty() ? Path() : cache_dir / "health" / path_from_utf8(backend), concat(kFormat, ' ', build),
             kMostBytes) {}

void HealthRecord::clear(const Path& cache_dir) {
  if (cache_dir.empty()) return;
  for (const Path& folder : list_folder(cache_dir / "health").entries) FileCache::clear(folder);
}

std::string environment_of(const Listing& listing) {
  std::string text;
  for (const std::string& path : listing.watched_paths) text += file_stamp(path_from_utf8(path)) + '\n';
  for (const std::string& name : listing.watched_variables) text += to_utf8(environment_path(name.c_str())) + '\n';
  return text;
}

}  // namespace tenon::core
