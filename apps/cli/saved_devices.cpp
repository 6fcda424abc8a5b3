#include "saved_devices.hpp"

#include <cmath>
#include <deque>
#include <fstream>
#include <nlohmann/json.hpp>

#include "printing.hpp"
#include "system.hpp"
#include "toolkit/formats/utf.hpp"

namespace tenon::cli {
namespace {

Json parse_saved(const std::string& bytes) {
  const auto check = [](int depth, Json::parse_event_t /*event*/, Json& value) {
    if (depth > 32) throw std::invalid_argument("it is nested too deeply");
    // Some tools write 8192 back as 8192.0.
    const double real = value.is_number_float() ? value.get<double>() : NAN;
    if (real == std::trunc(real) && std::abs(real) < 0x1p53) value = static_cast<int64_t>(real);
    return true;
  };
  return Json::parse(toolkit::as_utf8(bytes), check);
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
      throw std::runtime_error(file + ": not a report from `tenon devices --json` or `tenon report`: " + error.what());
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
                        .default_priority = toolkit::whole_of(field("default_priority")).value_or(0),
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
