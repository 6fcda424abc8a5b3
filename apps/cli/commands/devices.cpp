#include <array>
#include <charconv>
#include <cstring>
#include <deque>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "commands/commands.hpp"
#include "report.hpp"
#include "setup.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

constexpr std::array<const char*, 4> kStatusNames{"ready", "denied", "disabled", "failed"};

// Facts are text. In JSON, these are numbers and `features` is a list.
constexpr std::array<std::string_view, 4> kNumericFacts{"memory_mb", "compute_units", "vendor_id", "device_id"};

std::optional<int64_t> whole_number(const std::string& text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && *end == '\0' ? std::optional(number) : std::nullopt;
}

Json fact_json(std::string_view name, const std::string& text) {
  if (name == "features") {
    std::istringstream words(text);
    return std::vector<std::string>(std::istream_iterator<std::string>(words), {});
  }
  const std::optional<int64_t> number = whole_number(text);
  return number && std::ranges::count(kNumericFacts, name) != 0 ? Json(*number) : Json(text);
}

std::string json_text(const Json& value) {
  const auto scalar = [](const Json& item) { return item.is_string() ? item.get<std::string>() : item.dump(); };
  if (!value.is_array()) return value.is_null() ? "" : scalar(value);
  std::string text;
  for (const Json& item : value) text += (text.empty() ? "" : " ") + scalar(item);
  return text;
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
          {"plugin_file", device.plugin_file},
          {"facts", facts}};
}

// PowerShell's > writes UTF-16, and the parser reads it from a u16string.
Json parse_saved(const std::string& bytes) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > 32) throw std::invalid_argument("it is nested too deeply");
    return true;
  };
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (!big_endian && !bytes.starts_with("\xFF\xFE")) return Json::parse(bytes, shallow);
  std::u16string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto byte = [&](bool second) { return static_cast<uint8_t>(bytes[second ? i + 1 : i]); };
    text += static_cast<char16_t>(byte(big_endian) | byte(!big_endian) << 8);
  }
  return Json::parse(text, shallow);
}

// A saved report, in the form that the library takes.
class SavedDevices {
 public:
  explicit SavedDevices(const std::string& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::runtime_error(file + ": can't read it: " + std::generic_category().message(errno));
    try {
      const Json report = parse_saved({std::istreambuf_iterator<char>(stream), {}});
      if (!report.contains("devices") || !report["devices"].is_array())
        throw std::invalid_argument("it has no list \"devices\"");
      for (const Json& device : report["devices"]) add(device);
    } catch (const std::exception& error) {
      throw std::runtime_error(file + ": not a report from `tenon devices --json`: " + error.what());
    }
  }

  std::span<const tenon_device_report* const> reports() const { return pointers_; }

 private:
  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }

  void add(const Json& device) {
    const std::string which = "device " + std::to_string(reports_.size() + 1);
    if (!device.is_object() || json_text(device.value("backend", Json())).empty())
      throw std::invalid_argument(which + " has no backend");
    const Json given = device.value("facts", Json::object());
    if (!given.is_object()) throw std::invalid_argument("the facts of " + which + " are not an object");
    std::vector<tenon_pair>& facts = facts_.emplace_back();
    for (const auto& fact : given.items()) {
      if (!fact.value().is_null()) facts.push_back({keep(fact.key()), keep(json_text(fact.value()))});
    }
    const auto field = [&](const char* name) { return keep(json_text(device.value(name, Json()))); };
    // A row with no id stands for a plugin that gave no device; one that is written by hand may just leave it out.
    reports_.push_back({.struct_size = sizeof(tenon_device_report),
                        .backend = field("backend"),
                        .id = device.contains("id") ? field("id") : keep(std::to_string(reports_.size())),
                        .reason = device.value("status", Json()) == "failed" ? field("reason") : "",
                        .default_priority = whole_number(field("default_priority")).value_or(0),
                        .facts = facts.data(),
                        .fact_count = facts.size()});
    pointers_.push_back(&reports_.back());
  }

  std::deque<std::string> texts_;
  std::deque<std::vector<tenon_pair>> facts_;
  std::deque<tenon_device_report> reports_;
  std::vector<const tenon_device_report*> pointers_;
};

DeviceList ranked_devices(const Arguments& arguments) {
  if (arguments.device_info) return make_config(arguments).rank_devices(SavedDevices(*arguments.device_info).reports());
  const Progress progress("Looking for devices");
  return make_host(arguments).devices();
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
