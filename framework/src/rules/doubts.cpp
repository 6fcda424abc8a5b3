#include "rules/doubts.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tenon::core {
namespace {

using Kind = Condition::Kind;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

bool is_number_fact(std::string_view fact) {
  return is_among(fact, {"vendor_id", "device_id", "memory_mb", "compute_units"});
}

// Drivers and systems write these in ASCII.
bool is_ascii_fact(std::string_view fact) {
  return !is_free_text(fact) || is_among(fact, {"device_name", "driver_name", "driver_info", "features", "os_release"});
}

// A name that is far from all those known may be right on another machine.
std::string doubt_spelling(const Condition& test, const std::vector<std::string>& known) {
  const std::string hint = std::ranges::count(known, test.value.text) == 0 ? suggest(test.value.text, known) : "";
  return hint.ends_with('?') ? concat("is no ", test.fact, "'s name", hint) : "";
}

std::string doubt_vendor(const Condition& test) {
  const std::string& text = test.value.text;
  const std::vector<std::string> vendors{"amd",  "apple",     "arm",    "broadcom", "imagination", "intel",
                                         "mesa", "microsoft", "nvidia", "pocl",     "qualcomm"};
  if (std::ranges::count(vendors, text) != 0) return "";
  std::vector<std::string> named;
  std::ranges::copy_if(vendors, std::back_inserter(named), [&](const std::string& each) {
    return text.find(each) != std::string::npos && (each.size() > 4 || text.find_first_of("_|/;") != std::string::npos);
  });
  if (text == "ati" || text.starts_with("advanced_micro")) named = {"amd"};
  if (!named.empty())
    return concat("is no vendor's name; write ", named.size() == 1 ? named[0] : '[' + join(named, ", ") + ']');
  return doubt_spelling(test, vendors);
}

std::string doubt_number(const Condition& test) {
  const std::string& text = test.value.text;
  const bool is_id = test.fact.ends_with("_id");
  if (test.value.version && !(test.fact == "vendor_id" && is_among(text, {"1002", "1022", "1414", "5143", "8086"})))
    return "";
  if (is_id && is_hexadecimal(text)) return "is read as a decimal number or as text; write 0x" + text;
  return "is no plain number; write one such as 4096, or a test such as {below: 4096}";
}

bool looks_like_windows_version(const Comparable& value) {
  return value.version && value.version->size() >= 3 && value.version->at(0) >= 26 && value.version->at(0) < 100 &&
         value.version->at(1) == 0 && value.version->at(2) >= 100;
}

using Devices = std::span<const std::map<std::string, Comparable>>;

bool holds_for_any(const Condition& test, Devices devices) {
  return std::ranges::any_of(devices, [&](const auto& facts) { return test.holds(facts); });
}

std::string doubt_against(const Condition& test, Devices devices) {
  const std::string pattern = concat('*', test.value.text, '*');
  if (test.value.text.size() < 3 || holds_for_any(test, devices)) return "";
  for (const auto& facts : devices) {
    if (Condition{Kind::kMatches, test.fact, {pattern}}.holds(facts))
      return concat("is only a part of ", quote(facts.at(test.fact).text), "; write {matches: ", quote(pattern), '}');
  }
  return "";
}

// Empty if there is none.
std::string doubt_of(const Condition& test, const std::vector<std::string>& backends, Devices devices) {
  const std::string& text = test.value.text;
  if (is_ascii_fact(test.fact) && std::ranges::any_of(text, [](unsigned char letter) { return letter >= 0x80; }))
    return "has a character that no driver reports, such as a curly quote, a long dash, ® or an invisible one; retype "
           "it in ASCII";
  if (test.fact == "driver_version" && !test.value.vendors_version && looks_like_windows_version(test.value))
    return "is a version as Windows shows it, which Tenon can only translate when it is a whole one of Intel's or "
           "NVIDIA's; "
           "write the driver_version that `tenon devices --json` shows";
  if (test.kind == Kind::kHas && text.find(',') != std::string::npos)
    return "is several words, and `has` takes one; for any of them, write a list of such tests";
  if (test.kind == Kind::kMatches && text.find("*,_*") != std::string::npos)
    return "is several patterns, and `matches` takes one; for any of them, write a list of such tests";
  if (test.kind == Kind::kEqual && test.fact == "vendor") return doubt_vendor(test);
  if (test.kind == Kind::kEqual && is_number_fact(test.fact)) return doubt_number(test);
  if (test.kind == Kind::kEqual && is_ascii_fact(test.fact) &&
      (text.find('|') != std::string::npos || text.find("_or_") != std::string::npos))
    return "is taken for one value; several choices go in brackets, as [a, b]";
  if (test.kind == Kind::kEqual && test.fact == "backend") return doubt_spelling(test, backends);
  const bool is_name =
      is_among(test.fact, {"device_name", "driver_name", "driver_info", "machine_vendor", "machine_model"});
  return is_name && test.kind == Kind::kEqual ? doubt_against(test, devices) : "";
}

struct Doubter {
  std::vector<std::string> backends;
  std::vector<std::map<std::string, Comparable>> all_devices;
  std::set<std::string> derived;  // a rule may set a fact to anything
  std::vector<std::string> lines;

  // Where one choice suits a device, the others are no near misses.
  void check(const Rule& rule, const Condition& test, Devices devices) {
    if (test.kind == Kind::kAny && holds_for_any(test, devices)) devices = {};
    for (const Condition& part : test.parts) check(rule, part, devices);
    if (test.value.text.empty() || derived.contains(test.fact)) return;
    if (const std::string doubt = doubt_of(test, backends, devices); !doubt.empty())
      lines.push_back(concat(rule.origin.text, ": rule ", quote(rule.id), ": the ", test.fact, ' ',
                             quote(test.value.text), ' ', doubt));
  }

  void check(std::span<const Rule> rules) {
    for (const Rule& rule : rules) {
      check(rule, rule.when, all_devices);
      for (const auto& [name, value] : rule.then.set) derived.insert(name);
      check(rule.children);
    }
  }
};

}  // namespace

bool is_version_fact(std::string_view fact) { return is_among(fact, {"driver_version", "api_version", "os_version"}); }

bool is_free_text(std::string_view fact) {
  return !is_version_fact(fact) && !is_number_fact(fact) &&
         !is_among(fact, {"backend", "os", "arch", "device_type", "vendor", "uuid"});
}

std::vector<std::string> doubt_values(std::span<const Rule> rules, const std::vector<std::string>& backends,
                                      std::span<const Facts> devices) {
  Doubter doubter;
  std::ranges::transform(backends, std::back_inserter(doubter.backends), canonical_text);
  for (const Facts& facts : devices) {
    std::map<std::string, Comparable>& comparable = doubter.all_devices.emplace_back();
    for (const auto& [name, value] : facts) comparable[name] = Comparable::of(value);
  }
  doubter.check(rules);
  return doubter.lines;
}

}  // namespace tenon::core
