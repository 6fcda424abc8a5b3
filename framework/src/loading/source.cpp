#include "loading/source.hpp"

namespace tenon::core {
namespace {

class LocalSource final : public Source {
 public:
  LocalSource(PluginSetup setup, const tenon_plugin* table, std::shared_ptr<ThreadPool> pool)
      : setup_(std::move(setup)), table_(table), pool_(std::move(pool)) {
    if (!setup_.file.empty()) build_ = file_stamp(setup_.file);
    if (table != nullptr && table->version != nullptr) build_ = table->version;
  }

  bool is_isolated() const override { return false; }
  std::string build() const override { return build_; }

  Listing list(Milliseconds /*timeout*/, const std::vector<ListingFailure>& /*avoided*/) override {
    Listing listing{.build = build_};
    sdk::catch_all(
        [&] {
          listing.plugin = plugin()->info();
          for (sdk::DeviceInfo& device : plugin()->list_devices())
            listing.devices.push_back({std::move(device.id), "", std::move(device.facts)});
        },
        [&](tenon_status status, const char* text) {
          listing.failures.push_back({"", status, text});
        });
    return listing;
  }

  LinkPtr open(const std::string& /*build*/, const ListedDevice& /*device*/, const sdk::OpenArgs& args,
               const Timeouts& /*timeouts*/) override {
    return std::make_shared<Link>(plugin(), args);
  }

 private:
  std::shared_ptr<const Plugin> plugin() {
    const std::lock_guard lock(mutex_);
    if (plugin_) return plugin_;
    auto services =
        std::make_unique<LentServices>(setup_.name, pool_, setup_.log, FileCache(setup_.cache_folder, build_));
    plugin_ = std::make_shared<const Plugin>(setup_.file.empty() ? table_ : load_plugin_table(setup_.file),
                                             std::move(services));
    return plugin_;
  }

  PluginSetup setup_;
  const tenon_plugin* table_;
  std::shared_ptr<ThreadPool> pool_;
  std::string build_;
  std::mutex mutex_;
  std::shared_ptr<const Plugin> plugin_;
};

}  // namespace

std::string ListedDevice::identity() const {
  std::string text = concat(id, '\n', driver);
  for (const char* name : {"device_name", "device_id", "driver_name", "driver_version", "driver_info", "features"}) {
    if (const auto fact = facts.find(name); fact != facts.end()) text += concat('\n', name, '=', fact->second);
  }
  return text;
}

std::unique_ptr<Source> local_source(PluginSetup setup, const tenon_plugin* table, std::shared_ptr<ThreadPool> pool) {
  return std::make_unique<LocalSource>(std::move(setup), table, std::move(pool));
}

}  // namespace tenon::core
