// Puts devices in order. It only looks at reports, so it ranks another machine's as it does ours.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace tenon::core {

enum class DeviceStatus { kReady, kDenied, kDisabled, kFailed };

// A device, or with an empty `id` a plugin that gave none.
struct DeviceReport {
  std::string backend;
  std::string id;
  DeviceStatus status = DeviceStatus::kReady;
  int64_t default_priority = 0;  // the plugin's own
  int64_t priority = 0;
  std::vector<std::string> rules;
  std::string reason;  // why it isn't ready
  std::map<std::string, std::string> facts;
  std::string plugin_file;
};

// Sets the report's priority and rules, and its status if that is denied or disabled. Returns how to use the device.
Effects judge_device(DeviceReport& report, const Config& config);

// The winner first, and those that aren't ready last.
void sort_devices(std::vector<DeviceReport>& reports);

// Both of the above.
void rank_devices(std::vector<DeviceReport>& reports, const Config& config);

}  // namespace tenon::core
