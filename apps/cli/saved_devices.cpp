#include "saved_devices.hpp"

#include <deque>
#include <fstream>
#include <nlohmann/json.hpp>

#include "system.hpp"

#include "report.hpp"

namespace tenon::cli {
namespace {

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
    std::ifstream stream(path_of(file), std::ios::binary);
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

}  // namespace

DeviceList rank_saved_devices(const Config& config, const std::string& file) {
  return config.rank_devices(SavedDevices(file).reports());
}

}  // namespace tenon::cli
