#include "registry/device_list.hpp"

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "rules/doubts.hpp"

namespace tenon::core {
namespace {

// A row with no id may hide any device.
bool concerns(const DeviceSelector& selector, const DeviceReport& report) {
  return selector.backend.empty() || selector.matches(report.backend, report.id.empty() ? selector.id : report.id);
}

std::vector<std::string> backend_names(const DeviceList& device_list, std::set<std::string> names = {}) {
  for (const DeviceReport& report : device_list.reports) names.insert(canonical_key(report.backend));
  return {names.begin(), names.end()};
}

}  // namespace

bool DeviceList::awaits(const DeviceSelector& selector) const {
  return std::ranges::any_of(reports, [&](const DeviceReport& report) {
    return report.status == DeviceStatus::kPending && concerns(selector, report);
  });
}

bool DeviceList::knows(const DeviceSelector& selector) const {
  return std::ranges::any_of(reports, [&](const DeviceReport& report) { return concerns(selector, report); });
}

CustomOps DeviceList::custom_ops() const {
  CustomOps ops;
  std::set<std::string> seen;
  for (const DeviceReport& report : reports) {
    if (seen.insert(report.backend).second) ops.add(report.backend, plugins.at(report.backend).op_definitions);
  }
  return ops;
}

std::string DeviceList::why_missing(const DeviceSelector& selector) const {
  std::vector<std::string> reasons;
  std::vector<std::string> ids;
  for (const DeviceReport& report : reports) {
    if (concerns({selector.backend}, report)) ids.push_back(report.id);
    if (concerns(selector, report)) reasons.push_back(concat(report.label(), ": ", report.reason));
  }
  if (!reasons.empty()) return join(reasons, "; ");
  if (!ids.empty()) return concat(selector.backend, " has no device ", quote(selector.id), suggest(selector.id, ids));
  if (!reports.empty())
    return concat("there is no backend ", quote(selector.backend), suggest(selector.backend, backend_names(*this)));
  std::vector<std::string> folders;
  folders.reserve(plugin_folders.size());
  for (const Path& folder : plugin_folders) folders.push_back(to_utf8(folder));
  return "no plugin was found in " + join(folders, ", ");
}

// One config serves many machines, so an absent backend is no error. It may be a typo, though.
std::vector<std::string> absent_backends(const Config& config, const DeviceList& device_list) {
  const std::vector<std::string> known = backend_names(device_list, config.shipped_backends);
  std::vector<std::string> lines;
  const auto check = [&](const std::string& name, const std::string& origin) {
    if (std::ranges::count(known, name) != 0) return;
    lines.push_back(concat(origin, ": the backend ", quote(name), " has no plugin", suggest(name, known)));
  };
  for (const auto& [name, settings] : config.backends) check(name, config.origin_of("backends." + name));
  for (const Route& route : config.routes) check(route.device.backend, route.origin.text);
  return lines;
}

std::vector<std::string> doubtful_rules(const Config& config, const DeviceList& device_list, bool compares) {
  std::vector<Facts> devices;
  if (compares) std::ranges::transform(device_list.reports, std::back_inserter(devices), &DeviceReport::facts);
  return doubt_values(std::span(config.rules).subspan(config.shipped_rule_count),
                      backend_names(device_list, config.shipped_backends), devices);
}

}  // namespace tenon::core
