// The plugins that were found, their devices in order, and what they share.
#pragma once

#include <memory>
#include <vector>

#include "registry/discovery.hpp"
#include "registry/plugin.hpp"
#include "registry/ranking.hpp"

namespace tenon::core {

// A plugin that is already in the process.
struct LinkedPlugin {
  std::string name;
  const tenon_plugin* table = nullptr;
};

struct HostSetup {
  Config config;
  std::vector<Path> plugin_folders;  // in the order of search
  std::vector<LinkedPlugin> linked_plugins;
  Log log = [](tenon_log_level, const std::string&) {};
};

// Immutable once it is made. A plugin that fails gets a report, and is no error.
class Host {
 public:
  explicit Host(HostSetup setup);

  const Config& config() const { return setup_.config; }
  const Log& log() const { return setup_.log; }
  ThreadPool& pool() const { return *pool_; }

  const std::vector<DeviceReport>& reports() const { return reports_; }

  // The ready ones, the best first.
  const std::vector<DevicePtr>& devices() const { return devices_; }

  // Why no ready device suits `selector`. An empty one stands for any device.
  std::string why_missing(const DeviceSelector& selector) const;

 private:
  void add_plugin(const PluginFile& file, const tenon_plugin* table);
  void add_devices(const std::shared_ptr<const Plugin>& plugin, const DeviceReport& blank);
  void warn_of_absent_backends() const;

  HostSetup setup_;
  std::shared_ptr<ThreadPool> pool_;
  std::vector<DeviceReport> reports_;
  std::vector<DevicePtr> devices_;
};

}  // namespace tenon::core
