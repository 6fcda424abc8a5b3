// A plugin that is loaded into this process, whether that is the app or a worker.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/flag.hpp"
#include "loading/app_parts.hpp"
#include "loading/lent_services.hpp"
#include "loading/plugin_call.hpp"
#include "tenon/sdk/extensions.hpp"

namespace tenon::core {

using sdk::Properties;

// What a plugin says of itself before it touches a driver.
struct PluginInfo {
  int64_t default_priority = 0;
  bool has_buffers = false;
  bool declares_options = false;
  std::vector<Flag> options;
  std::string op_definitions;

  TENON_FIELDS(default_priority, has_buffers, declares_options, options, op_definitions)
};

// Loads a plugin's file, and returns its table.
const tenon_plugin* load_plugin_table(const Path& file);

// Tells one build of a plugin's file from another, by its content. It is empty if the file can't be read.
std::string build_of_file(const Path& file);

class Plugin {
 public:
  // Checks the table, and creates the backend.
  Plugin(const tenon_plugin* table, std::unique_ptr<LentServices> services, AppParts parts = {});

  const tenon_plugin& table() const { return table_; }
  PluginInfo info() const;
  bool offers(const char* name, uint32_t revision) const;  // that extension

  // For a worker only. The list is empty if the plugin doesn't tell its drivers apart.
  sdk::DriverList list_drivers() const;
  void select_driver(const std::string& name) const;

  // Throws if there is none.
  std::vector<sdk::DeviceInfo> list_devices() const;
  Owned<tenon_device> open_device(const sdk::OpenArgs& args) const;

  // It must have been lent a context.
  Owned<tenon_buffer> borrow_buffer(tenon_device* device, const tenon_native_buffer& native) const;

  // For each output, what tenon_in_place says. Empty without that extension.
  std::vector<uint64_t> shared_inputs(const tenon_program* program, size_t output_count) const;

 private:
  template <class T>
  Owned<T> stand_in() const;

  template <class Table>
  Table extension(const char* name, uint32_t revision) const;

  AppParts parts_;
  tenon_plugin table_;  // zero beyond the plugin's own size
  std::unique_ptr<LentServices> services_;
  Owned<tenon_backend> backend_;
};

}  // namespace tenon::core
