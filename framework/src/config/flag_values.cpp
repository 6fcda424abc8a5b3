#include "config/flag_values.hpp"

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "platform/process.hpp"
#include "platform/processors.hpp"
#include "platform/system.hpp"

namespace tenon::core {
namespace {

struct Setting {
  std::string value;
  std::string origin;
};

// The config's own values, which are under `prefix`, beat those of the rules.
std::map<std::string, Setting> settings_of(const Config& config, const std::string& prefix, const Facts& own,
                                           std::span<const FiredRule> fired, Facts Effects::*part) {
  std::map<std::string, Setting> settings;
  for (const FiredRule& rule : fired) {
    for (const auto& [name, value] : rule.then.*part)
      settings[name] = {value, concat(rule.origin.text, ": rule ", rule.id)};
  }
  for (const auto& [name, value] : own) settings[name] = {value, config.origin_of(prefix + name)};
  return settings;
}

std::string options_prefix(const std::string& backend) {
  return concat("backends.", canonical_key(backend), ".options.");
}

FlagValue resolve(Flag flag, const std::string& prefix, const std::map<std::string, Setting>& settings,
                  const std::function<std::string()>& compute) {
  const auto set = settings.find(flag.name);
  std::string value = set != settings.end() ? flag.checked(set->second.value, set->second.origin) : flag.default_value;
  flag.name.insert(0, prefix);
  if (set == settings.end() && !flag.has_default) return {flag, compute, "computed"};
  return {flag, [value] { return value; }, set != settings.end() ? set->second.origin : "default"};
}

FlagValue fixed(const Config& config, Flag flag, const std::string& value) {
  const std::string origin = config.origin_of(flag.name);
  return {std::move(flag), [value] { return value; }, origin};
}

void check_rules(std::span<const Rule> rules, const std::vector<Flag>& declared) {
  for (const Rule& rule : rules) {
    for (const auto& [name, value] : rule.then.flags)
      find_flag(declared, name, "flag", rule.origin.text).checked(value, rule.origin.text);
    check_rules(rule.children, declared);
  }
}

}  // namespace

std::vector<FlagValue> host_flags(const Config& config) {
  const Config shipped = shipped_config({});
  std::vector<FlagValue> flags;
  for (const NumberKey& key : number_keys()) {
    flags.push_back(fixed(config, {key.name, TENON_FLAG_INTEGER, key.description, true, concat(shipped.*key.field)},
                          concat(config.*key.field)));
    if (key.field == &Config::threads && config.threads == 0)
      flags.back() = {flags.back().flag, [] { return concat(usual_thread_count()); }, "computed"};
  }
  for (const ChoiceKey& key : choice_keys()) {
    flags.push_back(
        fixed(config, {key.name, TENON_FLAG_CHOICE, key.description, true, shipped.*key.field, split(key.choices, ' ')},
              config.*key.field));
  }
  flags.push_back(fixed(config, {"cache_dir", TENON_FLAG_TEXT, "Where kernels and health records are kept.", true},
                        to_utf8(config.cache_dir)));
  flags.push_back(fixed(config, {"worker_path", TENON_FLAG_TEXT, "The program that holds an isolated plugin."},
                        to_utf8(config.worker_path)));
  if (config.worker_path.empty())
    flags.back() = {flags.back().flag, [] { return to_utf8(helper_path(library_folder(), "tenon-worker")); },
                    "computed"};
  return flags;
}

std::vector<FlagValue> backend_flags(const Config& config, const std::string& backend, int64_t default_priority,
                                     const std::vector<Flag>& options, std::span<const FiredRule> fired) {
  const BackendConfig own = config.backend(backend);
  const std::string prefix = concat("backends.", canonical_key(backend), ".");
  const auto text = [](bool value) { return value ? "true" : "false"; };
  std::vector<FlagValue> flags{
      fixed(config, {prefix + "enabled", TENON_FLAG_BOOL, "Whether the plugin is opened.", true, "true"},
            text(own.enabled)),
      fixed(config, {prefix + "priority", TENON_FLAG_INTEGER, "Higher wins.", true, concat(default_priority)},
            concat(own.priority.value_or(default_priority))),
      fixed(config,
            {prefix + "isolation",
             TENON_FLAG_CHOICE,
             "Whether the plugin runs in a worker.",
             true,
             "process",
             {"process", "none"}},
            own.isolation),
      fixed(config,
            {prefix + "self_test", TENON_FLAG_BOOL, "Whether a device is tested before it is used.", true, "true"},
            text(own.self_test))};
  const auto settings = settings_of(config, options_prefix(backend), own.options, fired, &Effects::options);
  for (const Flag& option : options) flags.push_back(resolve(option, options_prefix(backend), settings, nullptr));
  return flags;
}

std::vector<FlagValue> app_flags(const Config& config, std::span<const FiredRule> fired) {
  const auto settings = settings_of(config, "flags.", config.flags, fired, &Effects::flags);
  std::vector<FlagValue> flags;
  flags.reserve(config.app_flags.size());
  for (const AppFlag& each : config.app_flags) flags.push_back(resolve(each.flag, "flags.", settings, each.compute));
  return flags;
}

Facts device_options(const Config& config, const std::string& backend, std::span<const FiredRule> fired,
                     const std::vector<Flag>* declared) {
  Facts options;
  for (const auto& [name, setting] :
       settings_of(config, options_prefix(backend), config.backend(backend).options, fired, &Effects::options)) {
    options[name] =
        declared == nullptr
            ? setting.value
            : find_flag(*declared, name, backend + " option", setting.origin).checked(setting.value, setting.origin);
  }
  return options;
}

// Where none is declared, this is some tool that reads the app's config, and it can't know.
void check_app_flags(const Config& config) {
  if (config.app_flags.empty()) return;
  std::vector<Flag> declared;
  declared.reserve(config.app_flags.size());
  for (const AppFlag& each : config.app_flags) declared.push_back(each.flag);
  for (const auto& [name, setting] : settings_of(config, "flags.", config.flags, {}, &Effects::flags))
    find_flag(declared, name, "flag", setting.origin).checked(setting.value, setting.origin);
  check_rules(config.rules, declared);
}

}  // namespace tenon::core
