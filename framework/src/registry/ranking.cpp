#include "registry/ranking.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace tenon::core {
namespace {

std::string fact(const DeviceReport& report, const std::string& name) {
  const auto found = report.facts.find(name);
  return found == report.facts.end() ? "" : found->second;
}

auto sort_key(const DeviceReport& report) {
  static constexpr std::array<std::string_view, 5> kTypes{"discrete_gpu", "integrated_gpu", "virtual_gpu",
                                                          "accelerator", "cpu"};
  const auto type = std::ranges::find(kTypes, canonical_key(fact(report, "device_type"))) - kTypes.begin();
  const double memory = std::max(0.0, parse_real(fact(report, "memory_mb")).value_or(0));
  return std::tuple(-report.priority, type, -memory, report.id, report.backend, report.reason);
}

// Empty if the driver doesn't tell which hardware it is.
std::string hardware_of(const DeviceReport& report) {
  std::string uuid = canonical_text(fact(report, "uuid"));
  std::erase(uuid, '_');
  return uuid.find_first_not_of('0') != std::string::npos ? uuid : "";
}

// A driver lists each GPU once, so a UUID that one driver gives twice belongs to two, and tells neither from the other.
std::set<std::string> ambiguous_hardware(const std::vector<DeviceReport>& reports) {
  std::set<std::string> ambiguous{""};
  std::set<std::array<std::string, 4>> seen;
  for (const DeviceReport& each : reports) {
    if (!seen.insert({hardware_of(each), each.backend, fact(each, "driver_name"), fact(each, "driver_version")}).second)
      ambiguous.insert(hardware_of(each));
  }
  return ambiguous;
}

}  // namespace

void apply_config(DeviceReport& report, const Config& config) {
  const BackendConfig backend = config.backend(report.backend);
  for (const auto& [name, value] : config.facts) report.facts[name] = value;
  Facts facts = report.facts;
  facts["backend"] = report.backend;
  // A row with no id is no device, and has too few facts for a rule to mean anything.
  Verdict verdict = report.id.empty() ? Verdict() : apply_rules(config.rules, config.disable_rules, facts);
  report.priority = backend.priority.value_or(report.default_priority) + verdict.effects.adjust;
  report.priority_origin = backend.priority
                               ? config.origin_of(concat("backends.", canonical_key(report.backend), ".priority"))
                               : "the plugin";
  report.rules = std::move(verdict.fired);
  report.effects = std::move(verdict.effects);
  for (const auto& [name, value] : backend.options) report.effects.options[name] = value;
  if (!backend.enabled) {
    report.status = DeviceStatus::kDisabled;
    report.reason = concat("backends.", report.backend, ".enabled is false");
  } else if (!verdict.denial.empty()) {
    report.status = DeviceStatus::kDenied;
    report.reason = verdict.denial;
  }
}

bool outranks(const DeviceReport& a, const DeviceReport& b) { return sort_key(a) < sort_key(b); }

void sort_devices(std::vector<DeviceReport>& reports) {
  std::ranges::sort(reports, [](const DeviceReport& a, const DeviceReport& b) {
    const bool is_ready = a.status == DeviceStatus::kReady;
    return is_ready != (b.status == DeviceStatus::kReady) ? is_ready : outranks(a, b);
  });
  const std::set<std::string> unsure = ambiguous_hardware(reports);
  std::map<std::string, std::string> first_labels;
  for (DeviceReport& report : reports) {
    const auto [first, is_new] = first_labels.try_emplace(hardware_of(report), report.label());
    report.same_as = is_new || unsure.contains(first->first) ? "" : first->second;
  }
}

void rank_devices(std::vector<DeviceReport>& reports, const Config& config) {
  for (DeviceReport& report : reports) apply_config(report, config);
  sort_devices(reports);
}

}  // namespace tenon::core
