#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "printing.hpp"
#include "saved_devices.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

DeviceList ranked_devices(const Arguments& arguments) {
  if (arguments.device_info) return rank_saved_devices(make_config(arguments), *arguments.device_info);
  const Progress progress("Looking for devices");
  DeviceList devices = make_host(arguments, arguments.retest ? TENON_SCAN_RETEST : TENON_SCAN_AFRESH).devices();
  reject_misconfigured(devices);
  return devices;
}

}  // namespace

void devices(const Arguments& arguments) {
  const Json report = Json::parse(ranked_devices(arguments).report());
  if (arguments.json) return print_json(report);
  std::vector<Row> table{{"RANK", "BACKEND", "ID", "STATUS", "PRIORITY", "TYPE", "MEMORY", "NAME", "REASON"}};
  for (const Json& row : report["devices"]) {
    const auto fact = [&](const char* name) { return json_text(row["facts"].value(name, Json())); };
    table.push_back({row["status"] == "ready" ? std::to_string(table.size()) : "-", row["backend"], row["id"],
                     row["status"], json_text(row["priority"]), fact("device_type"),
                     fact("memory_mb").empty() ? "" : fact("memory_mb") + " MB", fact("device_name"), row["reason"]});
  }
  print_table(table);
  if (report["devices"].empty() && !arguments.device_info)
    print_notice("no plugin was found; name their folder with --plugin-dir");
}

}  // namespace tenon::cli
