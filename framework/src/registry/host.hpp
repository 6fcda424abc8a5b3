// The plugins that were found, and the work of listing, testing and opening their devices.
//
// An isolated plugin is only ever called in the background or on a session's behalf, so making a host waits for none.
// A device below the best one in this process would never win, and is only tested when somebody asks for it.
#pragma once

#include "platform/system.hpp"
#include "registry/backend.hpp"
#include "registry/device_list.hpp"
#include "registry/discovery.hpp"
#include "registry/verdicts.hpp"
#include "resources/jobs.hpp"

namespace tenon::core {

struct HostSetup {
  Config config;
  std::vector<Path> plugin_folders;  // in the order of search
  std::vector<LinkedPlugin> linked_plugins;
  std::vector<std::shared_ptr<const LentContext>> lent_contexts;

  // A rescan keeps these.
  Log log = [](tenon_log_level, const std::string&) {};
  std::shared_ptr<EventQueue> events = std::make_shared<EventQueue>();
  std::shared_ptr<Ledger> ledger = std::make_shared<Ledger>();
  std::function<int64_t()> now = monotonic_nanoseconds;

  // Throws if the device fails. Without it, a device only has to open.
  std::function<void(const DevicePtr&, const LinkPtr&)> self_test;

  bool lists_afresh = false;  // whatever the health record says
  bool retests = false;       // clears that record first
};

// Which verdicts somebody needs.
struct DeviceQuery {
  enum class Coverage {
    kListings,  // no verdicts, but each plugin's own account of itself
    kNamed,
    kWinners,  // also those of the devices that outrank every one in this process
    kAll
  };

  Coverage coverage = Coverage::kWinners;
  std::vector<DeviceSelector> named;
};

inline constexpr Milliseconds kForEver = std::chrono::hours(24 * 365);

// Its config never changes. A plugin that fails gets a report, and is no error.
class Host final : public Connector, public std::enable_shared_from_this<Host> {
 public:
  explicit Host(HostSetup setup);

  const HostSetup& setup() const { return setup_; }
  const Config& config() const { return setup_.config; }
  const Log& log() const { return setup_.log; }
  ThreadPool& pool() const { return *pool_; }
  Ledger& ledger() const { return *setup_.ledger; }
  const AccountPtr& own_memory() const { return own_memory_; }
  Verdicts& verdicts() { return verdicts_; }
  void post(const Event& event) const;

  DeviceListPtr device_list() const;

  // Starts what `query` needs, and returns when that is done or `patience` is up.
  DeviceListPtr wait_for(const DeviceQuery& query, Milliseconds patience = kForEver);

  // The best that suits `selector`, which may be empty. Waits for its test, and throws if it isn't ready.
  DevicePtr ready_device(const DeviceSelector& selector);

  // Waits for each plugin to be listed, unless all of `wanted` are known already.
  CustomOps custom_ops(const std::set<std::string>& wanted);

  // What comes first for work that names no backend. It may be empty.
  DeviceSelector preferred() const;
  void prefer(const DeviceSelector& selector);

  LinkPtr connect(const DevicePtr& device) override;
  void report_loss(const Device& device, Link& link, const std::string& why) override;

  // While the result lives, `listener` hears when a device becomes usable or preferred. It must be quick, and not call
  // the host.
  std::shared_ptr<void> subscribe(std::function<void()> listener);

 private:
  std::unique_ptr<Source> make_source(PluginSetup plugin, AppParts parts) const;
  void add_backend(const PluginFile& file, std::optional<LinkedPlugin> linked, const Facts& machine);
  void list(Backend& backend, bool avoids_bad_drivers);
  void test(Backend& backend, const DeviceEntryPtr& entry);
  void count_loss(Backend& backend, const DeviceEntryPtr& entry, const std::string& why, bool is_blameless);
  void close_when_idle(const DeviceEntryPtr& entry, const std::weak_ptr<Link>& link);

  // Runs `body(events)` under the lock, and then tells everybody what it did.
  void change(const std::function<void(Events&)>& body);

  // These need the lock.
  void start_listing(Backend& backend, bool avoids_bad_drivers = true);
  void retry_after_shortage(Backend& backend, std::function<void()> retry);
  bool start_work_for(const DeviceQuery& query);
  void publish();
  std::pair<Backend*, DeviceEntryPtr> find(const Device& device);

  HostSetup setup_;
  std::shared_ptr<ThreadPool> pool_;
  AccountPtr own_memory_;
  std::shared_ptr<const void> idle_blocks_;
  Verdicts verdicts_{config().cache_dir};

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Backend> backends_;
  DeviceListPtr device_list_;
  std::vector<DeviceSelector> wanted_;  // all that has ever been named
  DeviceSelector preferred_;
  std::list<std::function<void()>> listeners_;

  Jobs jobs_;  // last, so that they end first
};

}  // namespace tenon::core
