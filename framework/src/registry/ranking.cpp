#include "registry/ranking.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/yaml.hpp"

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
  return std::tuple(report.status != DeviceStatus::kReady, -report.priority, type, -memory, report.id, report.backend);
}

}  // namespace

Effects judge_device(DeviceReport& report, const Config& config) {
  const BackendConfig backend = config.backend(report.backend);
  Facts facts = report.facts;
  facts["backend"] = report.backend;
  // A row with no id is no device, and has too few facts for a rule to mean anything.
  Verdict verdict = report.id.empty() ? Verdict() : apply_rules(config.rules, config.disable_rules, std::move(facts));
  report.priority = backend.priority.value_or(report.default_priority) + verdict.effects.adjust;
  report.rules = verdict.matched;
  if (!backend.enabled) {
    report.status = DeviceStatus::kDisabled;
    report.reason = concat("backends.", report.backend, ".enabled is false");
  } else if (!verdict.denial.empty()) {
    report.status = DeviceStatus::kDenied;
    report.reason = verdict.denial;
  }
  for (const auto& [name, value] : backend.options) verdict.effects.options[name] = value;
  return verdict.effects;
}

void sort_devices(std::vector<DeviceReport>& reports) { std::ranges::stable_sort(reports, {}, sort_key); }

void rank_devices(std::vector<DeviceReport>& reports, const Config& config) {
  for (DeviceReport& report : reports) judge_device(report, config);
  sort_devices(reports);
}

}  // namespace tenon::core
