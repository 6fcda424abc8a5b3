// Puts devices in order. It only looks at reports, so it ranks another machine's as it does ours.
#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace tenon::core {

enum class DeviceStatus { kReady, kDenied, kDisabled, kFailed, kPending };

// A device, or with an empty `id` a plugin or a driver that gave none.
struct DeviceReport {
  std::string backend;
  std::string id;
  DeviceStatus status = DeviceStatus::kReady;
  int64_t default_priority = 0;  // the plugin's own
  int64_t priority = 0;
  std::string priority_origin;  // of the priority before the rules adjust it
  std::vector<FiredRule> rules;
  Effects effects;                        // of all those rules
  std::set<std::string> failed_features;  // which the self-test masked
  std::string reason;                     // why it isn't ready, or what is amiss though it is
  bool is_misconfigured = false;
  std::string same_as;  // the label of a better row that is this very hardware
  Facts facts;
  std::string plugin_file;

  std::string label() const { return id.empty() ? backend : backend + ':' + id; }
};

// Adds the app's facts, and sets the report's priority and rules, and its status if that is denied or disabled.
void apply_config(DeviceReport& report, const Config& config);

// Whether `a` would win if both were ready.
bool outranks(const DeviceReport& a, const DeviceReport& b);

// The winner first, and those that aren't ready last. Sets `same_as`.
void sort_devices(std::vector<DeviceReport>& reports);

// Judges and sorts.
void rank_devices(std::vector<DeviceReport>& reports, const Config& config);

}  // namespace tenon::core
