#include "registry/settings.hpp"

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "rules/lint.hpp"

namespace tenon::core {
namespace {

// Whether a rule could match a device of this backend, going by its tests of that one fact.
bool admits(const Condition& when, const std::string& backend) {
  if (when.fact == "backend") return when.holds({{"backend", Comparable::of(backend)}});
  const auto part_admits = [&](const Condition& part) { return admits(part, backend); };
  if (when.kind == Condition::Kind::kAny) return std::ranges::any_of(when.parts, part_admits);
  return !when.fact.empty() || std::ranges::all_of(when.parts, part_admits);
}

// An option is wrong if every installed backend that the rule could match says so.
void check_rule_options(std::span<const Rule> rules, const std::map<std::string, PluginInfo>& plugins) {
  for (const Rule& rule : rules) {
    std::map<std::string, PluginInfo> matched = plugins;
    std::erase_if(matched, [&](const auto& plugin) { return !admits(rule.when, plugin.first); });
    std::string objection;
    const auto objects = [&](const auto& plugin) {
      const auto check = [&] {
        device_options({}, plugin.first, {static_cast<const FiredRule*>(&rule), 1},
                       plugin.second.declares_options ? &plugin.second.options : nullptr);
      };
      return sdk::catch_all(check, [&](tenon_status, const char* text) { objection = text; }) != TENON_OK;
    };
    if (!matched.empty() && std::ranges::all_of(matched, objects)) invalid(objection);
    check_rule_options(rule.children, matched);
  }
}

void collect_ids(std::span<const Rule> rules, std::vector<std::string>& ids) {
  for (const Rule& rule : rules) {
    ids.push_back(canonical_text(rule.id));
    collect_ids(rule.children, ids);
  }
}

}  // namespace

std::vector<FlagValue> all_flags(const Config& config, const DeviceList& device_list) {
  std::vector<FlagValue> flags = host_flags(config);
  for (const auto& [name, plugin] : device_list.plugins) {
    const DeviceReport& best = *std::ranges::find(device_list.reports, name, &DeviceReport::backend);
    if (best.is_misconfigured) invalid(best.reason);
    std::ranges::move(backend_flags(config, name, plugin.default_priority, plugin.options, best.rules),
                      std::back_inserter(flags));
  }
  std::ranges::move(
      app_flags(config, device_list.devices.empty() ? std::span<const FiredRule>() : device_list.reports[0].rules),
      std::back_inserter(flags));
  return flags;
}

std::string flag_value(const Config& config, const DeviceList& device_list, std::string_view key) {
  std::vector<std::string> keys;
  for (const FlagValue& each : all_flags(config, device_list)) {
    if (each.flag.name == canonical_key(key)) return each.value ? each.value() : "";
    keys.push_back(each.flag.name);
  }
  fail(TENON_NOT_FOUND, "there is no flag ", quote(key), suggest(key, keys));
}

std::vector<std::string> check_config(const Config& config, const DeviceList& device_list) {
  std::set<std::string> facts;
  for (const auto& [name, value] : config.facts) facts.insert(name);
  for (const DeviceReport& report : device_list.reports) {
    if (report.is_misconfigured) invalid(report.reason);
    for (const auto& [name, value] : report.facts) facts.insert(canonical_text(name));
  }
  check_rule_options(std::span(config.rules).subspan(config.shipped_rule_count), device_list.plugins);

  std::vector<std::string> lines = lint_rules(config.rules, facts);
  std::ranges::move(doubtful_rules(config, device_list, true), std::back_inserter(lines));
  std::ranges::move(absent_backends(config, device_list), std::back_inserter(lines));
  std::vector<std::string> ids;
  collect_ids(config.rules, ids);
  for (const std::string& id : config.disable_rules) {
    if (std::ranges::count(ids, id) == 0)
      lines.push_back(concat(config.origin_of("disable_rules." + id), ": there is no rule ", quote(id), " to disable",
                             suggest(id, ids)));
  }
  return lines;
}

}  // namespace tenon::core
