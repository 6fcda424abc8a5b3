#include "registry/host.hpp"

#include "base/progress.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "config/flag_values.hpp"
#include "platform/folders.hpp"
#include "platform/machine.hpp"
#include "platform/process.hpp"
#include "platform/processors.hpp"
#include "registry/feature_masking.hpp"
#include "remote/checked_source.hpp"
#include "remote/remote_source.hpp"
#include "resources/shared_blocks.hpp"

namespace tenon::core {
namespace {

// A cached listing is checked once the app's own start is over.
constexpr Milliseconds kRecheckDelay{1000};

// A worker that nobody uses outlasts one such look, in case the app is about to make another session.
constexpr Milliseconds kIdleLook{1000};

constexpr Milliseconds kFirstShortageWait{1000};

// A device that is never as it was listed counts as lost.
constexpr int kMostTimesStale = 3;

}  // namespace

Host::Host(HostSetup setup)
    : setup_(std::move(setup)),
      pool_(std::make_shared<ThreadPool>(config().threads > 0 ? static_cast<size_t>(config().threads)
                                                              : usual_thread_count())),
      own_memory_(ledger().account(Ledger::kHostMemory)),
      idle_blocks_(SharedBlock::keep_idle()),
      device_list_(std::make_shared<DeviceList>()) {
  check_app_flags(config());
  if (setup_.retests) HealthRecord::clear(config().cache_dir);
  const Facts machine = machine_facts();
  const auto has = [&](const std::string& name) {
    return std::ranges::any_of(backends_,
                               [&](const Backend& each) { return canonical_key(each.name()) == canonical_key(name); });
  };
  for (const LinkedPlugin& linked : setup_.linked_plugins) add_backend({linked.name, {}}, linked, machine);
  for (const PluginFile& file : find_plugins(setup_.plugin_folders, log())) {
    if (!has(file.name)) add_backend(file, std::nullopt, machine);
  }
  for (const auto& lent : setup_.lent_contexts) {
    if (!has(lent->backend))
      fail(TENON_NOT_FOUND, "a context is lent to ", quote(lent->backend), ", which has no plugin");
  }

  Progress progress(Activity::kStarting, backends_.size());
  uint64_t started = 0;
  for (Backend& backend : backends_) {
    progress.reach(started++);
    if (backend.source() == nullptr || backend.source()->starts_late()) continue;
    list(backend, false);
    for (const DeviceEntryPtr& entry : backend.entries()) {
      if (entry->report.status == DeviceStatus::kPending) test(backend, entry);
    }
  }
  change([&](Events& events) {
    for (Backend& backend : backends_) {
      if (backend.is_listed) continue;
      if (setup_.lists_afresh || !backend.adopt_saved_listing(events)) start_listing(backend, !setup_.lists_afresh);
    }
    if (std::ranges::all_of(backends_, [](const Backend& each) { return each.is_fresh || each.is_listing; })) return;
    jobs_.start([this] {
      jobs_.sleep(kRecheckDelay);
      const std::lock_guard lock(mutex_);
      for (Backend& backend : backends_) {
        if (!backend.is_fresh) start_listing(backend);
      }
    });
  });
  for (const std::string& line : absent_backends(config(), *device_list())) log()(TENON_LOG_WARNING, line);
  for (const std::string& line : doubtful_rules(config(), *device_list(), false)) log()(TENON_LOG_WARNING, line);
  ledger().set_budget(config().memory_budget_mb << 20);
  progress.reach(started);
}

void Host::add_backend(const PluginFile& file, std::optional<LinkedPlugin> linked, const Facts& machine) {
  const BackendConfig own = config().backend(file.name);
  const Path& cache = config().cache_dir;
  PluginSetup plugin{file.name, file.path, cache.empty() ? cache : cache / "plugins" / path_from_utf8(file.name), log(),
                     setup_.ledger};
  DeviceReport blank{.backend = file.name,
                     .default_priority = linked ? linked->priority.value_or(0) : 0,
                     .facts = machine,
                     .plugin_file = to_utf8(file.path)};
  blank.facts["backend"] = file.name;
  AppParts parts{std::move(linked)};
  for (const auto& lent : setup_.lent_contexts) {
    if (lent->backend == canonical_key(file.name)) parts.lent = lent;
  }
  backends_.emplace_back(std::move(blank), own.enabled ? make_source(std::move(plugin), std::move(parts)) : nullptr,
                         config());
}

// What lies with the library or its worker is trusted as they are. An app that ships no worker has no way to try a
// file.
std::unique_ptr<Source> Host::make_source(PluginSetup plugin, AppParts parts) const {
  const Path usual_worker = helper_path(library_folder(), "tenon-worker");
  const Path worker = config().worker_path.empty() ? usual_worker : config().worker_path;
  if (!parts.linked && !parts.lent && config().backend(plugin.name).isolation != "none")
    return remote_source(std::move(plugin), worker, pool_->worker_count());
  const auto lies_with = [&](const Path& program) {
    const Path shipped = program.parent_path() / "plugins" / plugin.file.filename();
    return plugin.file == shipped || file_stamp(plugin.file) == file_stamp(shipped);
  };
  if (parts.linked || lies_with(usual_worker) || lies_with(worker) || !file_status(worker))
    return local_source(std::move(plugin), std::move(parts), pool_);
  return checked_source(plugin, std::move(parts), pool_, worker);
}

void Host::post(const Event& event) const {
  setup_.events->push(event);
  log()(event.level, event.message);
}

DeviceListPtr Host::device_list() const {
  const std::lock_guard lock(mutex_);
  return device_list_;
}

void Host::change(const std::function<void(Events&)>& body) {
  Events events;
  std::unique_lock lock(mutex_);
  body(events);
  publish();
  start_work_for({});
  lock.unlock();
  for (const Event& event : events) post(event);
  changed_.notify_all();
}

void Host::publish() {
  auto next = std::make_shared<DeviceList>(DeviceList{.plugin_folders = setup_.plugin_folders});
  std::map<std::string, const DeviceEntry*> entries;
  for (const Backend& backend : backends_) {
    for (DeviceReport& row : backend.rows()) next->reports.push_back(std::move(row));
    for (const DeviceEntryPtr& entry : backend.entries()) entries[entry->report.label()] = entry.get();
    next->plugins[backend.name()] = backend.plugin();
    next->times_stale += backend.times_stale;
  }
  sort_devices(next->reports);
  bool has_gained = false;
  for (const DeviceReport& report : next->reports) {
    if (report.status != DeviceStatus::kReady) continue;
    const DeviceEntry& entry = *entries.at(report.label());
    next->devices.push_back(entry.device);
    if (entry.cooldowns != 0) {
      next->cooling_down.insert(entry.device);
    } else if (device_list_->cooling_down.contains(entry.device) ||
               std::ranges::count(device_list_->devices, entry.device) == 0) {
      has_gained = true;
    }
  }
  device_list_ = std::move(next);
  for (const auto& listener : listeners_) {
    if (has_gained) listener();
  }
}

// Returns true if nothing that `query` needs is still to come.
bool Host::start_work_for(const DeviceQuery& query) {
  using Coverage = DeviceQuery::Coverage;
  const auto is_in_process = [&](const DevicePtr& device) { return !device->is_isolated; };
  const auto first_in_process =
      static_cast<size_t>(std::ranges::find_if(device_list_->devices, is_in_process) - device_list_->devices.begin());
  const auto names = [](const std::vector<DeviceSelector>& selectors, const DeviceReport& report) {
    return std::ranges::any_of(selectors,
                               [&](const DeviceSelector& each) { return each.matches(report.backend, report.id); });
  };
  bool is_met = true;
  for (Backend& backend : backends_) {
    if (backend.source() == nullptr || !backend.source()->starts_late() || (!backend.is_listed && !backend.is_listing))
      continue;
    bool needs_listing = !backend.is_listed && query.coverage != Coverage::kNamed;
    for (const DeviceSelector& selector : query.named) {
      const auto suits = [&](const DeviceEntryPtr& entry) {
        return selector.matches(backend.name(), entry->report.id);
      };
      needs_listing |= selector.backend == canonical_key(backend.name()) &&
                       (!backend.is_listed || (!backend.is_fresh && std::ranges::none_of(backend.entries(), suits)));
    }
    for (const DeviceEntryPtr& entry : backend.entries()) {
      if (entry->report.status != DeviceStatus::kPending || backend.is_quarantined(*entry)) continue;
      const bool may_win = first_in_process == device_list_->devices.size() ||
                           outranks(entry->report, device_list_->reports[first_in_process]);
      const bool is_needed = query.coverage == Coverage::kAll || (query.coverage == Coverage::kWinners && may_win) ||
                             names(query.named, entry->report);
      is_met &= !is_needed;
      if (entry->is_testing || (!is_needed && !names(wanted_, entry->report))) continue;
      if (!backend.is_fresh) {
        start_listing(backend);
        continue;
      }
      jobs_.start([this, &backend, entry] { test(backend, entry); });
      entry->is_testing = true;
    }
    if (needs_listing) start_listing(backend);
    is_met &= !needs_listing;
  }
  return is_met;
}

DeviceListPtr Host::wait_for(const DeviceQuery& query, Milliseconds patience) {
  const auto deadline = Clock::now() + patience;
  std::unique_lock lock(mutex_);
  for (const DeviceSelector& selector : query.named) {
    if (std::ranges::count(wanted_, selector) == 0) wanted_.push_back(selector);
  }
  while (!start_work_for(query) && Clock::now() < deadline) {
    throw_if_cancelled();
    changed_.wait_until(lock, std::min(deadline, Clock::now() + kCancelCheck));
  }
  return device_list_;
}

DevicePtr Host::ready_device(const DeviceSelector& selector) {
  const bool is_named = !selector.backend.empty();
  const DeviceListPtr device_list = is_named ? wait_for({DeviceQuery::Coverage::kNamed, {selector}}) : wait_for({});
  for (const DevicePtr& device : device_list->devices) {
    if (!is_named || selector.matches(device->backend, device->id)) return device;
  }
  fail(TENON_NOT_FOUND, device_list->why_missing(selector));
}

CustomOps Host::custom_ops(const std::set<std::string>& wanted) {
  CustomOps known = device_list()->custom_ops();
  if (std::ranges::all_of(wanted, [&](const std::string& op) { return known.find(op) != nullptr; })) return known;
  return wait_for({DeviceQuery::Coverage::kListings})->custom_ops();
}

DeviceSelector Host::preferred() const {
  const std::lock_guard lock(mutex_);
  return preferred_;
}

void Host::prefer(const DeviceSelector& selector) {
  const std::lock_guard lock(mutex_);
  preferred_ = selector;
  for (const auto& listener : listeners_) listener();
}

void Host::start_listing(Backend& backend, bool avoids_bad_drivers) {
  if (backend.is_listing) return;
  jobs_.start([this, &backend, avoids_bad_drivers] { list(backend, avoids_bad_drivers); });
  backend.is_listing = true;
}

void Host::list(Backend& backend, bool avoids_bad_drivers) {
  std::vector<ListingFailure> avoided;
  if (avoids_bad_drivers) {
    const std::lock_guard lock(mutex_);
    avoided = backend.drivers_to_avoid();
  }
  Listing listing = backend.source()->list(Milliseconds(config().probe_timeout_ms), avoided);
  std::vector<DeviceEntryPtr> gone;
  change([&](Events& events) {
    backend.is_listing = false;
    if (std::ranges::any_of(listing.failures, &ListingFailure::is_shortage)) {
      retry_after_shortage(backend, [this, &backend] { start_listing(backend); });
      // What was known before is a better guide.
      backend.is_fresh = backend.is_listed && !backend.entries().empty();
      if (backend.is_fresh) return;
    }
    gone = backend.adopt_listing(std::move(listing), avoided, events);
  });
}

// `retry` runs under the lock. The wait doubles, since the shortage may be the driver's own, and last.
void Host::retry_after_shortage(Backend& backend, std::function<void()> retry) {
  constexpr int kMostDoublings = 10;
  if (!backend.source()->starts_late()) return;
  const Milliseconds wait = kFirstShortageWait * (1 << std::min(backend.shortages++, kMostDoublings));
  const auto later = [this, wait, retry = std::move(retry)] {
    jobs_.sleep(wait);
    change([&](Events& /*events*/) { retry(); });
  };
  sdk::catch_all([&] { jobs_.start(later); }, [](tenon_status, const char*) {});
}

void Host::test(Backend& backend, const DeviceEntryPtr& entry) {
  const bool runs_test = setup_.self_test && config().backend(backend.name()).self_test;
  const Milliseconds limit(std::min(config().probe_timeout_ms, config().run_timeout_ms));
  const auto device = std::make_shared<const Device>(
      Device{.facts = entry->listed.facts, .disabled_ops = entry->report.effects.disable_ops});
  bool met_shortage = false;
  const auto attempt = [&](const std::set<std::string>& masked) {
    const Ledger::Exemption no_budget_fails_a_device;
    for (Source* source : {backend.source()->sandbox(), backend.source()}) {
      if (source == nullptr) continue;
      LinkPtr link;
      std::exception_ptr error;
      const tenon_status status = sdk::catch_all(
          [&] {
            link = source->open(entry->build, entry->listed, entry->args_without(masked),
                                {Milliseconds(config().probe_timeout_ms), limit}, nullptr);
            if (runs_test) setup_.self_test(device, link);
          },
          [&](tenon_status, const char*) { error = std::current_exception(); });
      met_shortage |= status == TENON_OUT_OF_MEMORY || (link && link->is_lost_blamelessly());
      if (error) std::rethrow_exception(error);
    }
  };
  TestResult result = try_features(entry->optional_features(), attempt);
  change([&](Events& events) {
    if (met_shortage && !result.passed) {
      retry_after_shortage(backend, [entry] {
        entry->report.status = DeviceStatus::kPending;
        entry->is_testing = false;
      });
    }
    backend.adopt_test(*entry, std::move(result), events, met_shortage);
  });
}

std::pair<Backend*, DeviceEntryPtr> Host::find(const Device& device) {
  for (Backend& backend : backends_) {
    for (const DeviceEntryPtr& entry : backend.entries()) {
      if (entry->device.get() == &device) return {&backend, entry};
    }
  }
  return {};
}

LinkPtr Host::connect(const DevicePtr& device) {
  std::unique_lock lock(mutex_);
  Backend* const backend = find(*device).first;
  const DeviceEntryPtr entry = find(*device).second;
  lock.unlock();
  if (!entry) fail(TENON_NOT_FOUND, "the device has gone");
  const std::unique_lock opening = lock_unless_cancelled(entry->opening);
  lock.lock();
  entry->was_used = true;
  if (entry->link && !entry->link->is_lost()) return entry->link;
  const sdk::OpenArgs args = entry->args_without(entry->report.failed_features);
  lock.unlock();

  LinkPtr link;
  try {
    link = backend->source()->open(entry->build, entry->listed, args,
                                   {Milliseconds(config().probe_timeout_ms), Milliseconds(config().run_timeout_ms)},
                                   ledger().account(device->label()));
  } catch (const Error& error) {
    throw_if_cancelled();
    bool is_stale = false;
    change([&](Events& /*events*/) {
      is_stale = error.status() == TENON_NOT_FOUND && device->is_isolated && backend->times_stale < kMostTimesStale;
      if (!is_stale) return;
      ++backend->times_stale;
      backend->is_listed = backend->is_fresh = false;
      start_listing(*backend);
    });
    if (!is_stale) count_loss(*backend, entry, error.what(), error.status() == TENON_OUT_OF_MEMORY);
    throw;
  }
  if (device->is_isolated) jobs_.start([this, entry, weak = std::weak_ptr(link)] { close_when_idle(entry, weak); });
  const LinkPtr before = [&] {
    const std::lock_guard relock(mutex_);
    return std::exchange(entry->link, link);
  }();
  return link;
}

void Host::close_when_idle(const DeviceEntryPtr& entry, const std::weak_ptr<Link>& link) {
  while (!link.expired()) {
    jobs_.sleep(kIdleLook);
    LinkPtr idle;
    const std::lock_guard lock(mutex_);
    if (entry->link.owner_before(link) || link.owner_before(entry->link)) return;
    if (!std::exchange(entry->was_used, entry->link.use_count() > 1) && !entry->was_used) idle.swap(entry->link);
  }
}

void Host::report_loss(const Device& device, Link& link, const std::string& why) {
  if (!link.mark_lost()) return;
  LinkPtr lost;
  std::unique_lock lock(mutex_);
  const auto [backend, entry] = find(device);
  if (entry && entry->link.get() == &link) lost.swap(entry->link);
  lock.unlock();
  if (entry) count_loss(*backend, entry, why, link.is_lost_blamelessly());
}

void Host::count_loss(Backend& backend, const DeviceEntryPtr& entry, const std::string& why, bool is_blameless) {
  change([&](Events& events) {
    const Milliseconds cooldown =
        is_blameless ? backend.excuse_loss(*entry, why, events) : backend.count_loss(*entry, why, events);
    jobs_.start([this, entry, cooldown] {
      jobs_.sleep(cooldown);
      change([&](Events& /*events*/) { --entry->cooldowns; });
    });
    ++entry->cooldowns;
  });
}

std::shared_ptr<void> Host::subscribe(std::function<void()> listener) {
  const std::lock_guard lock(mutex_);
  return {nullptr, [this, entry = listeners_.insert(listeners_.end(), std::move(listener))](void* /*nothing*/) {
            const std::lock_guard again(mutex_);
            listeners_.erase(entry);
          }};
}

}  // namespace tenon::core
