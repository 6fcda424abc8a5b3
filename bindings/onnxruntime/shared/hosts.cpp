#include "shared/hosts.hpp"

#include "shared/system.hpp"

namespace tenon::ort {
namespace {

constexpr int kMostThreads = 1024;

Config config_for(const HostSettings& settings) {
  Config config;
  // libtenon has read the one beside itself.
  const std::filesystem::path file = own_folder() / "tenon" / "tenon.yaml";
  std::error_code missing;
  if (exists(file, missing) && !equivalent(file, tenon_folder() / "tenon" / "tenon.yaml", missing))
    config.add_file(file);
  config.use_environment();
  if (settings.threads > 0) config.set(concat("threads=", std::min(settings.threads, kMostThreads)));
  // The device is chosen by rank before the first result, so no result depends on a race.
  if (settings.is_deterministic) config.add_text("{policy: priority, verify: first_run, startup_wait_ms: 60000}");
  return config;
}

}  // namespace

std::shared_ptr<const ConfiguredHost> Hosts::find(const HostSettings& settings) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const ConfiguredHost> found = hosts_[settings].lock();
  if (!found) {
    const Config config = config_for(settings);
    const auto write = [log = log_](tenon_log_level level, const std::string& text) { log->write(level, text); };
    hosts_[settings] = found = std::make_shared<ConfiguredHost>(ConfiguredHost{config, Host(config, {.log = write})});
  }
  return latest_ = found;
}

}  // namespace tenon::ort
