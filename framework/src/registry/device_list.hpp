// A host's devices at one moment.
#pragma once

#include "graph/custom_op.hpp"
#include "registry/device.hpp"
#include "registry/ranking.hpp"

namespace tenon::core {

struct DeviceList {
  std::vector<DeviceReport> reports;  // in order of rank
  std::vector<DevicePtr> devices;     // the ready ones, the best first
  std::set<DevicePtr> cooling_down;   // those of them that were lost a moment ago
  std::map<std::string, PluginInfo> plugins;
  std::vector<Path> plugin_folders;
  int times_stale = 0;  // how often a device turned out not to be as it was listed

  // Whether a device that suits `selector` may yet become ready. An empty one stands for any device.
  bool awaits(const DeviceSelector& selector) const;

  // Whether it names a backend and a device that exist, or might, in whatever state.
  bool knows(const DeviceSelector& selector) const;

  // Of two that differ, the better backend's definition holds.
  CustomOps custom_ops() const;

  // Why no ready device suits it.
  std::string why_missing(const DeviceSelector& selector) const;
};

using DeviceListPtr = std::shared_ptr<const DeviceList>;

// One line for each backend that the config names and that has no plugin, unless it is one of Tenon's own.
std::vector<std::string> absent_backends(const Config& config, const DeviceList& device_list);

// One line for each value in the config's own rules that no device would report. With `compares`, it looks at these
// devices' facts too.
std::vector<std::string> doubtful_rules(const Config& config, const DeviceList& device_list, bool compares);

}  // namespace tenon::core
