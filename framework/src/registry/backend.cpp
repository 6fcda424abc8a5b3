#include "registry/backend.hpp"

#include "base/text.hpp"
#include "config/flag_values.hpp"
#include "graph/custom_op.hpp"
#include "platform/folders.hpp"

namespace tenon::core {
namespace {

std::string losses_key(const DeviceEntry& entry) { return "losses " + entry.listed.identity(); }

std::string quarantine_reason(const Backoff& losses) {
  return concat("quarantined after ", losses.count, losses.count == 1 ? " loss: " : " losses: ", losses.reason);
}

Event event_about(const DeviceReport& report, EventKind kind, const std::string& what,
                  tenon_log_level level = TENON_LOG_WARNING) {
  return {kind, report.backend, report.id, concat(report.label(), what), level};
}

// A mistake in them fails the whole plugin.
void check_op_definitions(Listing& listing) {
  try {
    CustomOps().add("", listing.plugin.op_definitions);
  } catch (const Error& error) {
    listing.plugin.op_definitions.clear();
    listing.devices.clear();
    listing.failures = {{"", TENON_INVALID, error.what()}};
  }
}

}  // namespace

sdk::OpenArgs DeviceEntry::args_without(const std::set<std::string>& features) const {
  sdk::OpenArgs fewer = args;
  for (const std::string& feature : features)
    fewer.disabled_features += (fewer.disabled_features.empty() ? "" : " ") + feature;
  return fewer;
}

std::set<std::string> DeviceEntry::optional_features() const {
  std::set<std::string> features;
  const auto fact = listed.facts.find("features");
  for (const std::string& feature : split(fact != listed.facts.end() ? fact->second : "", ' ')) {
    if (!feature.empty() && args.allows(feature)) features.insert(feature);
  }
  return features;
}

Backend::Backend(DeviceReport blank, std::unique_ptr<Source> source, const Config& config)
    : is_listed(!source), is_fresh(!source), blank_(std::move(blank)), source_(std::move(source)), config_(config) {}

std::vector<DeviceReport> Backend::rows() const {
  std::vector<DeviceReport> all = failures_;
  for (const DeviceEntryPtr& entry : entries_) {
    DeviceReport& row = all.emplace_back(entry->report);
    if (row.status != DeviceStatus::kDenied && is_quarantined(*entry)) {
      row.status = DeviceStatus::kFailed;
      row.reason = quarantine_reason(entry->losses);
    }
  }
  if (all.empty()) {
    DeviceReport& row = all.emplace_back(blank_);
    row.status = DeviceStatus::kPending;
    row.reason = "its devices are being listed";
    apply_config(row, config_);
  }
  return all;
}

std::string Backend::listing_key() const {
  return concat("listing ", blank_.plugin_file, ' ', to_utf8(config_.worker_path));
}

bool Backend::adopt_saved_listing(Events& events) {
  if (!source_->is_isolated()) return false;
  std::optional<SavedListing> saved = record(source_->build()).get<SavedListing>(listing_key());
  if (!saved || saved->environment != environment_of(saved->listing)) return false;
  check_op_definitions(saved->listing);
  saved_ = std::move(*saved);
  if (!std::ranges::all_of(saved_.backoff, [&](const auto& each) { return each.second.is_active(config_); }))
    return false;
  make_entries(events);
  return true;
}

std::vector<ListingFailure> Backend::drivers_to_avoid() const {
  std::vector<ListingFailure> avoided;
  if (saved_.listing.build != source_->build() || saved_.environment != environment_of(saved_.listing)) return avoided;
  for (const ListingFailure& failure : saved_.listing.failures) {
    const auto backoff = saved_.backoff.find(failure.driver);
    if (failure.status == TENON_DEVICE_LOST && backoff != saved_.backoff.end() && backoff->second.is_active(config_))
      avoided.push_back(failure);
  }
  return avoided;
}

std::vector<DeviceEntryPtr> Backend::adopt_listing(Listing listing, std::span<const ListingFailure> avoided,
                                                   Events& events) {
  check_op_definitions(listing);
  SavedListing next{.environment = environment_of(listing)};
  for (const ListingFailure& failure : listing.failures) {
    if (failure.status == TENON_NOT_FOUND || failure.is_shortage()) continue;
    Backoff& backoff = next.backoff[failure.driver] = saved_.backoff[failure.driver];
    if (std::ranges::count(avoided, failure.driver, &ListingFailure::driver) == 0 && !backoff.is_active(config_))
      backoff.back_off(config_);
  }
  const bool is_news = !is_listed || encoded(listing.failures) != encoded(saved_.listing.failures);
  next.listing = std::move(listing);
  saved_ = std::move(next);
  if (source_->is_isolated() && std::ranges::none_of(saved_.listing.failures, &ListingFailure::is_shortage))
    record(saved_.listing.build).put(listing_key(), saved_);
  is_fresh = true;
  Events told_before;
  return make_entries(is_news ? events : told_before);
}

std::vector<DeviceEntryPtr> Backend::make_entries(Events& events) {
  blank_.default_priority = plugin().default_priority;
  std::vector<DeviceEntryPtr> before = std::exchange(entries_, {});
  std::set<std::string> ids;
  for (const ListedDevice& listed : saved_.listing.devices) {
    // Two drivers may give the same id.
    std::string id = listed.id;
    for (int copy = 2; !ids.insert(id).second; ++copy) id = concat(listed.id, '-', copy);
    const DeviceEntryPtr made = make_entry(listed, id);
    const auto same = std::ranges::find_if(before, [&](const DeviceEntryPtr& old) {
      return old->report.id == id && old->build == made->build && old->key == made->key;
    });
    entries_.push_back(same != before.end() ? *same : made);
    if (same != before.end()) continue;
    if (made->report.is_misconfigured)
      events.push_back(event_about(made->report, EventKind::kDeviceFailed, ": " + made->report.reason));
    if (made->report.status != DeviceStatus::kPending) continue;
    const std::optional<TestResult> known = record(made->build).get<TestResult>(made->key);
    if (known && (known->is_final || known->backoff.is_active(config_))) apply_test(*made, *known, events);
  }
  list_failures(events);
  is_listed = true;
  return before;
}

Facts Backend::checked_options(DeviceReport& report) const {
  try {
    return device_options(config_, name(), report.rules, plugin().declares_options ? &plugin().options : nullptr);
  } catch (const Error& error) {
    report.status = DeviceStatus::kFailed;
    report.reason = error.what();
    report.is_misconfigured = true;
    return {};
  }
}

DeviceEntryPtr Backend::make_entry(const ListedDevice& listed, const std::string& id) {
  auto entry = std::make_shared<DeviceEntry>();
  entry->listed = listed;
  entry->build = saved_.listing.build;
  DeviceReport& report = entry->report = blank_;
  report.id = id;
  report.facts.insert(listed.facts.begin(), listed.facts.end());
  report.status = DeviceStatus::kPending;
  report.reason = "it has not been tested yet";
  apply_config(report, config_);
  entry->args = {listed.id, checked_options(report)};
  // Rules spell a feature canonically, and the plugin is told in its own spelling.
  std::set<std::string> masked = report.effects.disable_features;
  for (const std::string& feature : entry->optional_features()) {
    if (masked.erase(canonical_text(feature)) != 0) masked.insert(feature);
  }
  entry->args = entry->args_without(masked);
  entry->key = concat("test ", listed.identity(), '\n', file_stamp(path_from_utf8(listed.driver)), '\n',
                      entry->args.disabled_features, '\n', config_.backend(name()).self_test ? "whole" : "open only");
  for (const auto& [option, value] : entry->args.options) entry->key += concat('\n', option, '=', value);
  for (const std::string& op : report.effects.disable_ops) entry->key += '\n' + op;
  entry->losses = record(entry->build).get<Backoff>(losses_key(*entry)).value_or(Backoff());
  return entry;
}

// A driver with no device is no news while another has one, and several such drivers share a row.
void Backend::list_failures(Events& events) {
  const auto add = [&](const std::string& reason, bool is_fault) {
    DeviceReport& row = failures_.emplace_back(blank_);
    row.status = DeviceStatus::kFailed;
    row.reason = reason;
    apply_config(row, config_);
    checked_options(row);
    events.push_back(
        event_about(row, EventKind::kDeviceFailed, ": " + row.reason, is_fault ? TENON_LOG_WARNING : TENON_LOG_INFO));
  };
  failures_.clear();
  std::set<std::string> absences;
  for (const ListingFailure& failure : saved_.listing.failures) {
    if (failure.status == TENON_NOT_FOUND) {
      absences.insert(failure.reason);
    } else {
      add(failure.driver.empty() ? failure.reason : concat("the driver ", failure.driver, ": ", failure.reason),
          failure.status == TENON_DEVICE_LOST);
    }
  }
  if (entries_.empty() && failures_.empty()) add(join({absences.begin(), absences.end()}, "; "), false);
}

void Backend::adopt_test(DeviceEntry& entry, TestResult result, Events& events, bool met_shortage) {
  const HealthRecord health = record(entry.build);
  if (!result.is_final) {
    result.backoff = health.get<TestResult>(entry.key).value_or(TestResult()).backoff;
    result.backoff.back_off(config_);
  }
  if (!met_shortage) health.put(entry.key, result);
  apply_test(entry, result, events);
  if (result.passed && source_->starts_late())
    events.push_back(event_about(entry.report, EventKind::kDeviceReady, " has passed its self-test", TENON_LOG_INFO));
}

void Backend::apply_test(DeviceEntry& entry, const TestResult& result, Events& events) const {
  DeviceReport& report = entry.report;
  report.status = result.passed ? DeviceStatus::kReady : DeviceStatus::kFailed;
  report.reason = result.reason;
  report.failed_features = result.failed_features;
  if (!result.reason.empty()) {
    events.push_back(event_about(report, result.passed ? EventKind::kFeatureMasked : EventKind::kDeviceFailed,
                                 ": " + result.reason));
  }
  if (!result.passed) return;
  entry.device = std::make_shared<const Device>(Device{name(), report.id, source_->is_isolated(), report.facts,
                                                       report.effects.disable_ops, entry.build + entry.key});
}

Milliseconds Backend::excuse_loss(const DeviceEntry& entry, const std::string& why, Events& events) const {
  events.push_back(event_about(entry.report, EventKind::kDeviceLost, " was lost: " + why));
  return Milliseconds(config_.retry_after_ms);
}

Milliseconds Backend::count_loss(DeviceEntry& entry, const std::string& why, Events& events) {
  const HealthRecord health = record(entry.build);
  // Another app may have counted some meanwhile.
  if (const auto shared = health.get<Backoff>(losses_key(entry)); shared && shared->until > entry.losses.until)
    entry.losses = *shared;
  entry.losses.count_loss(config_, why);
  health.put(losses_key(entry), entry.losses);
  const Milliseconds cooldown = excuse_loss(entry, why, events);
  if (is_quarantined(entry)) {
    events.push_back(
        event_about(entry.report, EventKind::kDeviceQuarantined, " is " + quarantine_reason(entry.losses)));
    return Milliseconds(entry.losses.until - Backoff::now() + 1);
  }
  return cooldown;
}

}  // namespace tenon::core
