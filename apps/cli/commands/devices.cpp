#include <array>
#include <nlohmann/json.hpp>
#include <sstream>

#include "commands/commands.hpp"
#include "report.hpp"
#include "saved_devices.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

constexpr std::array<const char*, 5> kStatusNames{"ready", "denied", "disabled", "failed", "pending"};

// Facts are text. In JSON, these are numbers and `features` is a list.
constexpr std::array<std::string_view, 4> kNumericFacts{"memory_mb", "compute_units", "vendor_id", "device_id"};

Json fact_json(std::string_view name, const std::string& text) {
  if (name == "features") {
    std::istringstream words(text);
    return std::vector<std::string>(std::istream_iterator<std::string>(words), {});
  }
  const std::optional<int64_t> number = whole_number(text);
  return number && std::ranges::count(kNumericFacts, name) != 0 ? Json(*number) : Json(text);
}

Json device_json(const tenon_device_report& device) {
  Json facts = Json::object();
  for (const tenon_pair& fact : std::span(device.facts, device.fact_count))
    facts[fact.name] = fact_json(fact.name, fact.value);
  return {{"backend", device.backend},
          {"id", device.id},
          {"status", kStatusNames.at(static_cast<size_t>(device.status))},
          {"priority", device.priority},
          {"default_priority", device.default_priority},
          {"rules", std::vector<std::string>(device.rules, device.rules + device.rule_count)},
          {"reason", device.reason},
          {"same_as", device.same_as},
          {"plugin_file", device.plugin_file},
          {"facts", facts}};
}

DeviceList ranked_devices(const Arguments& arguments) {
  if (arguments.device_info) return rank_saved_devices(make_config(arguments), *arguments.device_info);
  const Progress progress("Looking for devices");
  DeviceList devices = make_host(arguments, arguments.retest ? TENON_SCAN_RETEST : TENON_SCAN_AFRESH).devices();
  reject_misconfigured(devices);
  return devices;
}

}  // namespace

void devices(const Arguments& arguments) {
  Json listed = Json::array();
  std::vector<Row> table{{"RANK", "BACKEND", "ID", "STATUS", "PRIORITY", "TYPE", "MEMORY", "NAME", "REASON"}};
  for (const tenon_device_report& device : ranked_devices(arguments)) {
    const Json row = device_json(device);
    const auto fact = [&](const char* name) { return json_text(row["facts"].value(name, Json())); };
    listed.push_back(row);
    table.push_back({device.status == TENON_DEVICE_READY ? std::to_string(table.size()) : "-", device.backend,
                     device.id, row["status"], std::to_string(device.priority), fact("device_type"),
                     fact("memory_mb").empty() ? "" : fact("memory_mb") + " MB", fact("device_name"), device.reason});
  }
  if (arguments.json) return print_json({{"devices", listed}});
  print_table(table);
  if (listed.empty() && !arguments.device_info)
    print_notice("no plugin was found; name their folder with --plugin-dir");
}

}  // namespace tenon::cli
