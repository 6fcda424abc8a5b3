#include "loading/source.hpp"

#include <future>

#include "base/silence.hpp"
#include "base/text.hpp"
#include "platform/detachable_thread.hpp"
#include "platform/fork.hpp"
#include "platform/system.hpp"

namespace tenon::core {
namespace {

// The app's code can't be cut short, so it gets a thread that may outlive the host.
void initialize(const LinkedPlugin& linked, Milliseconds timeout) {
  const auto work = std::make_shared<std::packaged_task<void()>>([linked] { linked.initialize(); });
  std::future<void> end = work->get_future();
  DetachableThread thread([work] { (*work)(); });
  WatchedTime waited;
  while (end.wait_for(kCancelCheck) != std::future_status::ready) {
    if (!is_cancelled() && waited.look() < timeout) continue;
    fail(TENON_FAILED, "its initialiser has not ended within ", timeout.count(), " ms (probe_timeout_ms)");
  }
  thread.join();
  end.get();
}

void drop_features(Properties& facts, const std::string& masked) {
  std::vector<std::string> features = split(facts["features"], ' ');
  std::erase_if(features,
                [&](const std::string& each) { return !sdk::OpenArgs{.disabled_features = masked}.allows(each); });
  facts["features"] = join(features, " ");
}

// A process keeps the code that it first loaded from a path, whatever has become of the file since. The table is under
// process_mutex(), and is never destroyed, since the app may exit while a host is being made.
std::map<Path, std::string>& loaded_builds() {
  static auto* const all = new std::map<Path, std::string>;
  return *all;
}

std::string build_in_process(const Path& file) {
  {
    const std::lock_guard lock(process_mutex());
    if (const auto found = loaded_builds().find(file); found != loaded_builds().end()) return found->second;
  }
  return build_of_file(file);
}

void note_loaded(const Path& file, const std::string& build) {
  const std::lock_guard lock(process_mutex());
  loaded_builds().try_emplace(file, build);
}

class LocalSource final : public Source {
 public:
  LocalSource(PluginSetup setup, AppParts parts, std::shared_ptr<ThreadPool> pool)
      : setup_(std::move(setup)), parts_(std::move(parts)), pool_(std::move(pool)) {
    build_ = parts_.linked ? build_of(read_sized(parts_.linked->table)) : build_in_process(setup_.file);
  }

  bool is_isolated() const override { return false; }
  bool starts_late() const override { return parts_.lent || (parts_.linked && parts_.linked->initialize); }
  std::string build() const override { return build_; }

  Listing list(Milliseconds timeout, const std::vector<ListingFailure>& /*avoided*/) override {
    Listing listing{.build = build_};
    sdk::catch_all(
        [&] {
          if (parts_.linked && parts_.linked->initialize) initialize(*parts_.linked, timeout);
          listing.plugin = plugin()->info();
          for (sdk::DeviceInfo& device : plugin()->list_devices()) {
            if (parts_.lent) drop_features(device.facts, parts_.lent->masked_features);
            listing.devices.push_back({std::move(device.id), "", std::move(device.facts)});
          }
        },
        [&](tenon_status status, const char* text) {
          listing.failures.push_back({"", status, text});
        });
    throw_if_cancelled();
    if (parts_.linked)
      listing.plugin.default_priority = parts_.linked->priority.value_or(listing.plugin.default_priority);
    return listing;
  }

  LinkPtr open(const std::string& /*build*/, const ListedDevice& /*device*/, const sdk::OpenArgs& args,
               const Timeouts& /*timeouts*/, const AccountPtr& account) override {
    sdk::OpenArgs own = args;
    if (parts_.lent) own.disabled_features += ' ' + parts_.lent->masked_features;
    return std::make_shared<Link>(plugin(), own, account);
  }

 private:
  // Its version may stay the same while its author changes it.
  static std::string build_of(const tenon_plugin& table) {
    const Path binary = binary_of(reinterpret_cast<const void*>(table.supports));
    const std::string build = build_in_process(binary);
    note_loaded(binary, build);
    return concat(table.version != nullptr ? table.version : "", ' ', build);
  }

  const tenon_plugin* table() const {
    if (parts_.linked) return parts_.linked->table;
    const tenon_plugin* loaded = load_plugin_table(setup_.file);
    note_loaded(setup_.file, build_);
    return loaded;
  }

  std::shared_ptr<const Plugin> plugin() {
    const std::lock_guard lock(mutex_);
    if (plugin_) return plugin_;
    const auto count = [ledger = setup_.ledger, name = setup_.name](const char* device_id, int64_t bytes) {
      const AccountPtr account = ledger->account(concat(name, ':', device_id != nullptr ? device_id : ""));
      if (account) bytes > 0 ? account->take(bytes) : account->add(bytes);
    };
    auto services =
        std::make_unique<LentServices>(setup_.name, pool_, setup_.log, FileCache(setup_.cache_folder, build_), count);
    plugin_ = std::make_shared<const Plugin>(table(), std::move(services), parts_);
    return plugin_;
  }

  PluginSetup setup_;
  AppParts parts_;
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

std::unique_ptr<Source> local_source(PluginSetup setup, AppParts parts, std::shared_ptr<ThreadPool> pool) {
  return std::make_unique<LocalSource>(std::move(setup), std::move(parts), std::move(pool));
}

}  // namespace tenon::core
