// The host's settings, and how layers of YAML add up to them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "config/flag.hpp"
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
  bool self_test = true;
  Facts options;

  bool operator==(const BackendConfig&) const = default;
};

struct Route {
  std::vector<std::string> ops;
  DeviceSelector device;
  Origin origin;

  bool operator==(const Route&) const = default;
};

struct AppFlag {
  Flag flag;
  std::function<std::string()> compute;  // for one with no default

  bool operator==(const AppFlag& other) const { return flag == other.flag; }
};

struct Config : Limits {
  std::vector<Path> plugin_dirs;
  Path cache_dir;
  Path worker_path;  // empty for the one beside the library
  std::string policy;
  std::string verify;
  std::string model_files;
  int64_t threads = 0;
  int64_t probe_timeout_ms = 0;
  int64_t run_timeout_ms = 0;
  int64_t startup_wait_ms = 0;
  int64_t retry_after_ms = 0;
  int64_t quarantine_after = 0;
  int64_t min_offload_flops = 0;
  int64_t memory_budget_mb = 0;
  std::map<std::string, BackendConfig> backends;
  std::set<std::string> shipped_backends;
  std::set<std::string> own_priorities;  // the backends whose priority isn't the built-in one
  std::vector<Route> routes;
  Facts facts;  // the app's own
  Facts flags;
  std::vector<AppFlag> app_flags;

  std::vector<Rule> rules;  // the shipped ones first
  size_t shipped_rule_count = 0;
  std::set<std::string> own_rule_ids;
  std::set<std::string> disable_rules;

  // Where each key was last set. Like an Origin, it is no part of what a config means.
  struct Origins : std::map<std::string, std::string> {
    bool operator==(const Origins& /*other*/) const { return true; }
  } origins;

  std::string origin_of(const std::string& key) const;
  BackendConfig backend(const std::string& name) const;
  bool operator==(const Config&) const = default;

  // Each adds a layer. Paths in a layer are relative to `folder`, or to its file's folder.
  void apply_text(std::string_view yaml, const std::string& source, const Path& folder);
  void apply_file(const Path& file);
  void apply_setting(std::string_view key_equals_value, const Path& folder = {});
};

struct NumberKey {
  const char* name;
  int64_t Config::*field;
  int64_t least;
  int64_t most;
  const char* description;
};

struct ChoiceKey {
  const char* name;
  std::string Config::*field;
  const char* choices;  // with spaces between them
  const char* description;
};

std::span<const NumberKey> number_keys();
std::span<const ChoiceKey> choice_keys();

// The first layers: the compiled-in files, then tenon/tenon.yaml in `library_folder` if the app ships one.
Config shipped_config(const Path& library_folder);

}  // namespace tenon::core
