// What a host knows of one plugin and its devices. It starts no work, and the host's lock guards it.
#pragma once

#include "registry/device.hpp"
#include "registry/events.hpp"
#include "registry/health.hpp"
#include "registry/ranking.hpp"

namespace tenon::core {

struct DeviceEntry {
  // These never change.
  ListedDevice listed;
  std::string build;
  sdk::OpenArgs args;  // before the self-test masks anything
  std::string key;     // of its test's result

  DeviceReport report;
  DevicePtr device;  // once it has passed
  bool is_testing = false;
  Backoff losses;
  int cooldowns = 0;  // the losses whose time out of use isn't over

  std::mutex opening;  // is taken before the host's lock
  LinkPtr link;
  bool was_used = false;  // since the last look for idle workers

  sdk::OpenArgs args_without(const std::set<std::string>& features) const;
  std::set<std::string> optional_features() const;
};

using DeviceEntryPtr = std::shared_ptr<DeviceEntry>;
using Events = std::vector<Event>;

class Backend {
 public:
  // `blank` has what all its rows share. A disabled backend has no source.
  Backend(DeviceReport blank, std::unique_ptr<Source> source, const Config& config);

  const std::string& name() const { return blank_.backend; }
  Source* source() const { return source_.get(); }
  const std::vector<DeviceEntryPtr>& entries() const { return entries_; }
  const PluginInfo& plugin() const { return saved_.listing.plugin; }
  std::vector<DeviceReport> rows() const;

  // Takes the listing in the health record, if that still holds.
  bool adopt_saved_listing(Events& events);

  // The drivers that crashed or hung too recently to be tried again.
  std::vector<ListingFailure> drivers_to_avoid() const;

  // Returns the entries that are gone. Let go of them outside the lock.
  std::vector<DeviceEntryPtr> adopt_listing(Listing listing, std::span<const ListingFailure> avoided, Events& events);

  // A result that a shortage in the app or the machine may have caused is for this host alone, and is not recorded.
  void adopt_test(DeviceEntry& entry, TestResult result, Events& events, bool met_shortage = false);

  // Each returns how long the device is out of use. A loss that is not its fault counts towards no quarantine.
  Milliseconds excuse_loss(const DeviceEntry& entry, const std::string& why, Events& events) const;
  Milliseconds count_loss(DeviceEntry& entry, const std::string& why, Events& events);
  bool is_quarantined(const DeviceEntry& entry) const { return entry.losses.is_active(config_); }

  bool is_listed = false;
  bool is_fresh = false;  // its listing is this host's own work
  bool is_listing = false;
  int times_stale = 0;
  int shortages = 0;  // that have spoilt a listing or a test

 private:
  HealthRecord record(const std::string& build) const { return {config_.cache_dir, name(), build}; }
  std::string listing_key() const;
  std::vector<DeviceEntryPtr> make_entries(Events& events);
  DeviceEntryPtr make_entry(const ListedDevice& listed, const std::string& id);
  void apply_test(DeviceEntry& entry, const TestResult& result, Events& events) const;
  void list_failures(Events& events);
  Facts checked_options(DeviceReport& report) const;

  DeviceReport blank_;
  std::unique_ptr<Source> source_;
  const Config& config_;
  SavedListing saved_;
  std::vector<DeviceEntryPtr> entries_;
  std::vector<DeviceReport> failures_;
};

}  // namespace tenon::core
