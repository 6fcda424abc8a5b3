#include "registry/backend.hpp"

#include "base/text.hpp"
#include "config/flag_values.hpp"
#include "graph/custom_op.hpp"
#include "platform/folders.hpp"

namespace tenon::core {
namespace {

std::string losses_key(const Slot& slot) { return "losses " + slot.listed.identity(); }

std::string quarantine_reason(const Strikes& losses) {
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

sdk::OpenArgs Slot::args_without(const std::set<std::string>& features) const {
  sdk::OpenArgs fewer = args;
  for (const std::string& feature : features)
    fewer.disabled_features += (fewer.disabled_features.empty() ? "" : " ") + feature;
  return fewer;
}

std::set<std::string> Slot::optional_features() const {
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
  for (const SlotPtr& slot : slots_) {
    DeviceReport& row = all.emplace_back(slot->report);
    if (row.status != DeviceStatus::kDenied && is_quarantined(*slot)) {
      row.status = DeviceStatus::kFailed;
      row.reason = quarantine_reason(slot->losses);
    }
  }
  if (all.empty()) {
    DeviceReport& row = all.emplace_back(blank_);
    row.status = DeviceStatus::kPending;
    row.reason = "its devices are being listed";
    judge_device(row, config_);
  }
  return all;
}

std::string Backend::listing_key() const {
  return concat("listing ", blank_.plugin_file, ' ', to_utf8(config_.worker_path));
}

bool Backend::adopt_saved_listing(Events& events) {
  if (!source_->is_isolated()) return false;
  std::optional<SavedListing> saved = record(source_->build()).get<SavedListing>(listing_key());
  if (!saved || saved->surroundings != surroundings_of(saved->listing)) return false;
  check_op_definitions(saved->listing);
  saved_ = std::move(*saved);
  if (!std::ranges::all_of(saved_.strikes, [&](const auto& each) { return each.second.is_active(config_); }))
    return false;
  make_slots(events);
  return true;
}

std::vector<ListingFailure> Backend::drivers_to_avoid() const {
  std::vector<ListingFailure> avoided;
  if (saved_.listing.build != source_->build() || saved_.surroundings != surroundings_of(saved_.listing))
    return avoided;
  for (const ListingFailure& failure : saved_.listing.failures) {
    const auto strikes = saved_.strikes.find(failure.driver);
    if (failure.status == TENON_DEVICE_LOST && strikes != saved_.strikes.end() && strikes->second.is_active(config_))
      avoided.push_back(failure);
  }
  return avoided;
}

std::vector<SlotPtr> Backend::adopt_listing(Listing listing, std::span<const ListingFailure> avoided, Events& events) {
  check_op_definitions(listing);
  SavedListing next{.surroundings = surroundings_of(listing)};
  for (const ListingFailure& failure : listing.failures) {
    if (failure.status == TENON_NOT_FOUND || failure.is_shortage()) continue;
    Strikes& strikes = next.strikes[failure.driver] = saved_.strikes[failure.driver];
    if (std::ranges::count(avoided, failure.driver, &ListingFailure::driver) == 0 && !strikes.is_active(config_))
      strikes.back_off(config_);
  }
  const bool is_news = !is_listed || encoded(listing.failures) != encoded(saved_.listing.failures);
  next.listing = std::move(listing);
  saved_ = std::move(next);
  if (source_->is_isolated() && std::ranges::none_of(saved_.listing.failures, &ListingFailure::is_shortage))
    record(saved_.listing.build).put(listing_key(), saved_);
  is_fresh = true;
  Events told_before;
  return make_slots(is_news ? events : told_before);
}

std::vector<SlotPtr> Backend::make_slots(Events& events) {
  blank_.default_priority = plugin().default_priority;
  std::vector<SlotPtr> before = std::exchange(slots_, {});
  std::set<std::string> ids;
  for (const ListedDevice& listed : saved_.listing.devices) {
    // Two drivers may give the same id.
    std::string id = listed.id;
    for (int copy = 2; !ids.insert(id).second; ++copy) id = concat(listed.id, '-', copy);
    const SlotPtr made = make_slot(listed, id);
    const auto same = std::ranges::find_if(before, [&](const SlotPtr& old) {
      return old->report.id == id && old->build == made->build && old->key == made->key;
    });
    slots_.push_back(same != before.end() ? *same : made);
    if (same != before.end()) continue;
    if (made->report.is_misconfigured)
      events.push_back(event_about(made->report, EventKind::kDeviceFailed, ": " + made->report.reason));
    if (made->report.status != DeviceStatus::kPending) continue;
    const std::optional<TestResult> known = record(made->build).get<TestResult>(made->key);
    if (known && (known->is_final || known->strikes.is_active(config_))) apply_test(*made, *known, events);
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

SlotPtr Backend::make_slot(const ListedDevice& listed, const std::string& id) {
  auto slot = std::make_shared<Slot>();
  slot->listed = listed;
  slot->build = saved_.listing.build;
  DeviceReport& report = slot->report = blank_;
  report.id = id;
  report.facts.insert(listed.facts.begin(), listed.facts.end());
  report.status = DeviceStatus::kPending;
  report.reason = "it has not been tested yet";
  judge_device(report, config_);
  slot->args = {listed.id, checked_options(report)};
  // Rules spell a feature canonically, and the plugin is told in its own spelling.
  std::set<std::string> masked = report.effects.disable_features;
  for (const std::string& feature : slot->optional_features()) {
    if (masked.erase(canonical_text(feature)) != 0) masked.insert(feature);
  }
  slot->args = slot->args_without(masked);
  slot->key = concat("test ", listed.identity(), '\n', file_stamp(path_from_utf8(listed.driver)), '\n',
                     slot->args.disabled_features, '\n', config_.backend(name()).self_test ? "whole" : "open only");
  for (const auto& [option, value] : slot->args.options) slot->key += concat('\n', option, '=', value);
  for (const std::string& op : report.effects.disable_ops) slot->key += '\n' + op;
  slot->losses = record(slot->build).get<Strikes>(losses_key(*slot)).value_or(Strikes());
  return slot;
}

// A driver with no device is no news while another has one, and several such drivers share a row.
void Backend::list_failures(Events& events) {
  const auto add = [&](const std::string& reason, bool is_fault) {
    DeviceReport& row = failures_.emplace_back(blank_);
    row.status = DeviceStatus::kFailed;
    row.reason = reason;
    judge_device(row, config_);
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
  if (slots_.empty() && failures_.empty()) add(join({absences.begin(), absences.end()}, "; "), false);
}

void Backend::adopt_test(Slot& slot, TestResult result, Events& events, bool met_shortage) {
  const HealthRecord health = record(slot.build);
  if (!result.is_final) {
    result.strikes = health.get<TestResult>(slot.key).value_or(TestResult()).strikes;
    result.strikes.back_off(config_);
  }
  if (!met_shortage) health.put(slot.key, result);
  apply_test(slot, result, events);
  if (result.passed && source_->starts_late())
    events.push_back(event_about(slot.report, EventKind::kDeviceReady, " has passed its self-test", TENON_LOG_INFO));
}

void Backend::apply_test(Slot& slot, const TestResult& result, Events& events) const {
  DeviceReport& report = slot.report;
  report.status = result.passed ? DeviceStatus::kReady : DeviceStatus::kFailed;
  report.reason = result.reason;
  report.failed_features = result.failed_features;
  if (!result.reason.empty()) {
    events.push_back(event_about(report, result.passed ? EventKind::kFeatureMasked : EventKind::kDeviceFailed,
                                 ": " + result.reason));
  }
  if (!result.passed) return;
  slot.device = std::make_shared<const Device>(Device{name(), report.id, source_->is_isolated(), report.facts,
                                                      report.effects.disable_ops, slot.build + slot.key});
}

Milliseconds Backend::excuse_loss(const Slot& slot, const std::string& why, Events& events) const {
  events.push_back(event_about(slot.report, EventKind::kDeviceLost, " was lost: " + why));
  return Milliseconds(config_.retry_after_ms);
}

Milliseconds Backend::count_loss(Slot& slot, const std::string& why, Events& events) {
  const HealthRecord health = record(slot.build);
  // Another app may have counted some meanwhile.
  if (const auto shared = health.get<Strikes>(losses_key(slot)); shared && shared->until > slot.losses.until)
    slot.losses = *shared;
  slot.losses.count_loss(config_, why);
  health.put(losses_key(slot), slot.losses);
  const Milliseconds rest = excuse_loss(slot, why, events);
  if (is_quarantined(slot)) {
    events.push_back(event_about(slot.report, EventKind::kDeviceQuarantined, " is " + quarantine_reason(slot.losses)));
    return Milliseconds(slot.losses.until - Strikes::now() + 1);
  }
  return rest;
}

}  // namespace tenon::core
