// The host's settings, and how layers of YAML add up to them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/files.hpp"
#include "rules/rule.hpp"

namespace tenon::core {

// "NAME" or "NAME:ID".
struct DeviceSelector {
  std::string backend;
  std::string id;  // empty for any

  static DeviceSelector parse(std::string_view text);
  bool matches(std::string_view backend_name, std::string_view device_id) const;
  bool operator==(const DeviceSelector&) const = default;
};

struct BackendConfig {
  bool enabled = true;
  std::optional<int64_t> priority;  // else the plugin's own
  std::string isolation = "process";
  std::map<std::string, std::string> options;

  bool operator==(const BackendConfig&) const = default;
};

struct Route {
  std::vector<std::string> ops;
  DeviceSelector device;

  bool operator==(const Route&) const = default;
};

struct Config {
  std::vector<Path> plugin_dirs;
  Path cache_dir;
  int64_t threads = 0;  // 0 for one on each processor
  std::string policy;
  std::string verify;
  int64_t probe_timeout_ms = 0;
  int64_t run_timeout_ms = 0;
  int64_t startup_wait_ms = 0;
  int64_t min_offload_flops = 0;
  std::map<std::string, BackendConfig> backends;
  std::vector<Route> routes;
  std::vector<Rule> rules;
  std::vector<std::string> disable_rules;
  std::vector<std::string> warnings;  // about keys that are legal but have no effect

  BackendConfig backend(const std::string& name) const;
  bool operator==(const Config&) const = default;

  // Each adds a layer. Paths in a layer are relative to `folder`, its file's folder, or the working directory.
  void apply_text(std::string_view yaml, const std::string& source, const Path& folder);
  void apply_file(const Path& file);
  void apply_setting(std::string_view key_equals_value);
};

// The first layers: the compiled-in defaults, then tenon/tenon.yaml in `library_folder` if the app ships one.
Config shipped_config(const Path& library_folder);

}  // namespace tenon::core
