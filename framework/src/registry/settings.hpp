// A config, seen together with the plugins that it configures.
#pragma once

#include "config/flag_values.hpp"
#include "registry/device_list.hpp"

namespace tenon::core {

std::vector<FlagValue> all_flags(const Config& config, const DeviceList& device_list);

// `key` is whole, such as backends.cpu.priority. The value is empty if a plugin decides.
std::string flag_value(const Config& config, const DeviceList& device_list, std::string_view key);

// One line for each thing that is legal but suspect. Throws if an installed plugin's option is misspelt or mistyped,
// even in a rule that matches no device here.
std::vector<std::string> check_config(const Config& config, const DeviceList& device_list);

}  // namespace tenon::core
