// Where a backend's devices come from: a plugin in this process, or one in workers.
#pragma once

#include "base/cancel.hpp"
#include "loading/link.hpp"

namespace tenon::core {

struct ListedDevice {
  std::string id;      // the plugin's own, which is unique within its driver
  std::string driver;  // empty if the plugin doesn't tell its drivers apart
  Properties facts;

  // The same text, for as long as it is the same device under the same driver.
  std::string identity() const;

  TENON_FIELDS(id, driver, facts)
};

// A driver that gave no device, or with an empty `driver` the whole plugin.
struct ListingFailure {
  std::string driver;
  tenon_status status = TENON_FAILED;  // TENON_DEVICE_LOST for a crash or a time-out
  std::string reason;

  // The app or the machine had run out of something, which says nothing of the driver.
  bool is_shortage() const { return status == TENON_OUT_OF_MEMORY; }

  TENON_FIELDS(driver, status, reason)
};

struct Listing {
  std::string build;  // of the plugin
  PluginInfo plugin;
  std::vector<ListedDevice> devices;
  std::vector<ListingFailure> failures;
  std::vector<std::string> watched_paths;
  std::vector<std::string> watched_variables;

  TENON_FIELDS(build, plugin, devices, failures, watched_paths, watched_variables)
};

struct Timeouts {
  Milliseconds opening;
  Milliseconds working;
};

// Any thread may call it.
class Source : public sdk::Pinned {
 public:
  virtual bool is_isolated() const = 0;

  // Whether listing and testing its devices may be slow, and is left to the background.
  virtual bool starts_late() const = 0;

  // Tells one build of the plugin from another.
  virtual std::string build() const = 0;

  // Throws only when it is cancelled. What `avoided` names is not tried again, and keeps its failure.
  virtual Listing list(Milliseconds timeout, const std::vector<ListingFailure>& avoided) = 0;

  // Throws TENON_NOT_FOUND if the plugin, the driver or the device has changed since it was listed.
  virtual LinkPtr open(const std::string& build, const ListedDevice& device, const sdk::OpenArgs& args,
                       const Timeouts& timeouts, const AccountPtr& account) = 0;

  // Where a device has to pass its test before this source may open it, or NULL.
  virtual Source* sandbox() { return nullptr; }
};

// What a plugin is loaded with.
struct PluginSetup {
  std::string name;
  Path file;          // empty for a plugin that is already in the process
  Path cache_folder;  // empty for none
  Log log;
  std::shared_ptr<Ledger> ledger;
};

std::unique_ptr<Source> local_source(PluginSetup setup, AppParts parts, std::shared_ptr<ThreadPool> pool);

}  // namespace tenon::core
