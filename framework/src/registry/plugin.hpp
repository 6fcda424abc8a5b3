// A loaded plugin, and one of its devices.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "registry/lent_services.hpp"
#include "registry/plugin_call.hpp"
#include "rules/rule.hpp"
#include "tenon/sdk/plugin.hpp"

namespace tenon::core {

using sdk::Properties;

// Loads a plugin's file, and returns its table.
const tenon_plugin* load_plugin_table(const Path& file);

class Plugin {
 public:
  // Checks the table, and creates the backend.
  Plugin(const tenon_plugin* table, std::unique_ptr<LentServices> services);

  const std::string& name() const { return services_->backend(); }
  const tenon_plugin& table() const { return table_; }

  std::vector<sdk::DeviceInfo> list_devices() const;
  Owned<tenon_device> open_device(const std::string& id, const Effects& effects) const;

 private:
  tenon_plugin table_;  // zero beyond the plugin's own size
  std::unique_ptr<LentServices> services_;
  Owned<tenon_backend> backend_;
};

class Device {
 public:
  Device(std::shared_ptr<const Plugin> plugin, sdk::DeviceInfo info, const Effects& effects);

  const std::string& backend() const { return plugin_->name(); }
  const std::string& id() const { return info_.id; }
  const Properties& facts() const { return info_.facts; }
  std::string label() const { return concat(backend(), ":", id()); }

  bool is_disabled(const std::string& op) const { return disabled_ops_.contains(op); }

  // For each node, why this device declines it, or nothing if it accepts.
  std::vector<std::string> judge(const tenon_graph* graph) const;

  // The full form's functions, and the device to pass them. A small plugin has an adapter here.
  const tenon_plugin& steps() const { return steps_; }
  tenon_device* handle() const { return adapter_ ? reinterpret_cast<tenon_device*>(adapter_.get()) : opened_.get(); }

 private:
  std::shared_ptr<const Plugin> plugin_;
  sdk::DeviceInfo info_;
  std::set<std::string> disabled_ops_;
  Owned<tenon_device> opened_;
  std::unique_ptr<sdk::Device> adapter_;
  tenon_plugin steps_;
};

using DevicePtr = std::shared_ptr<const Device>;

}  // namespace tenon::core
