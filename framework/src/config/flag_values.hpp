// Every flag of the host, its backends and the app, with its value and the layer that set it.
#pragma once

#include "config/config.hpp"

namespace tenon::core {

struct FlagValue {
  Flag flag;                           // its name is the whole key, such as backends.cpu.priority
  std::function<std::string()> value;  // may compute it; empty if a plugin decides
  std::string set_by;
};

// The keys at the top of a config.
std::vector<FlagValue> host_flags(const Config& config);

// `fired` are the rules that matched the backend's best device.
std::vector<FlagValue> backend_flags(const Config& config, const std::string& backend, int64_t default_priority,
                                     const std::vector<Flag>& options, std::span<const FiredRule> fired);

// `fired` are the rules that matched the winner. Throws if a value is mistyped.
std::vector<FlagValue> app_flags(const Config& config, std::span<const FiredRule> fired);

// What a device is opened with: its rules' options, and over them the config's own. With `declared`, each is checked
// and given its one spelling.
Facts device_options(const Config& config, const std::string& backend, std::span<const FiredRule> fired,
                     const std::vector<Flag>* declared);

// Throws if a layer or a rule misspells or mistypes a flag of the app's.
void check_app_flags(const Config& config);

}  // namespace tenon::core
