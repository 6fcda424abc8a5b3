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

void rank_devices(std::vector<DeviceReport>& reports, const Config& config) {
  for (DeviceReport& report : reports) {
    const BackendConfig backend = config.backend(report.backend);
    report.priority = backend.priority.value_or(report.default_priority);
    if (!backend.enabled) {
      report.status = DeviceStatus::kDisabled;
      report.reason = concat("backends.", report.backend, ".enabled is false");
    }
  }
  std::ranges::stable_sort(reports, {}, sort_key);
}

}  // namespace tenon::core
