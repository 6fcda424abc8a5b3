#include "library/run_options.hpp"

void OrtRunOptions::set_terminated(bool is_terminated) {
  const std::lock_guard lock(mutex_);
  if (is_terminated) cancel_.request();
  if (is_terminated_ && !is_terminated) cancel_ = tenon::Cancel();
  is_terminated_ = is_terminated;
}

namespace tenon::ort {

void add_run_options(Api& api) {
  using Options = OrtRunOptions;
  api.CreateRunOptions = guarded([](Options*& out) { out = new Options(); });
  api.ReleaseRunOptions = release;
  api.RunOptionsSetTerminate = guarded([](Options& options) { options.set_terminated(true); });
  api.RunOptionsUnsetTerminate = guarded([](Options& options) { options.set_terminated(false); });
  api.RunOptionsEnableProfiling = guarded([](Options& options, PathText prefix) { options.profile_prefix = prefix; });
  api.RunOptionsDisableProfiling = guarded([](Options& options) { options.profile_prefix.reset(); });
  api.AddRunConfigEntry = guarded([](Options& options, std::string_view key, std::string_view value) {
    add_config_entry(options.config, key, value);
  });
  api.GetRunConfigEntry = [](const Options* options, const char* key) noexcept {
    return value_of(options->config, key);
  };

  api.RunOptionsSetRunTag = guarded([](Options& options, const char* tag) {
    if (tag != nullptr) options.tag = tag;
  });
  api.RunOptionsGetRunTag = guarded([](const Options& options, const char*& out) { out = options.tag.c_str(); });
  api.RunOptionsSetRunLogSeverityLevel = guarded([](Options& options, int level) { options.log_level = level; });
  api.RunOptionsGetRunLogSeverityLevel = guarded([](const Options& options, int& out) { out = options.log_level; });
  api.RunOptionsSetRunLogVerbosityLevel = guarded([](Options& options, int level) { options.log_verbosity = level; });
  api.RunOptionsGetRunLogVerbosityLevel =
      guarded([](const Options& options, int& out) { out = options.log_verbosity; });
}

}  // namespace tenon::ort
