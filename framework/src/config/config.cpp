#include "config/config.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "config/rule_reader.hpp"
#include "config/shipped_yaml.hpp"
#include "config/yaml.hpp"

namespace tenon::core {
namespace {

constexpr int64_t kFormatVersion = 1;
constexpr int64_t kMostPriority = 1'000'000'000;
constexpr int64_t kMostMilliseconds = 1'000'000'000;

struct NumberKey {
  const char* name;
  int64_t Config::*field;
  int64_t least;
  int64_t most;
};

constexpr std::array<NumberKey, 5> kNumberKeys{{
    {"threads", &Config::threads, 0, 1024},
    {"probe_timeout_ms", &Config::probe_timeout_ms, 1, kMostMilliseconds},
    {"run_timeout_ms", &Config::run_timeout_ms, 1, kMostMilliseconds},
    {"startup_wait_ms", &Config::startup_wait_ms, 0, kMostMilliseconds},
    {"min_offload_flops", &Config::min_offload_flops, 0, INT64_MAX},
}};

Path read_path(const YamlNode& node, std::string_view what, const Path& folder) {
  const std::string& text = node.as_text(what);
  if (text.empty()) node.reject(what, " has an empty path");
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) {
    node.reject("this path has a control character: a backslash starts an escape in double quotes; use single quotes");
  }
  return (folder / path_from_utf8(text)).lexically_normal();
}

void apply_backend(BackendConfig& backend, const YamlNode& node, const std::string& what) {
  const YamlFields fields(node, what, {"enabled", "priority", "isolation", "options"});
  if (const YamlNode* value = fields.find("enabled")) backend.enabled = value->as_bool(what + ".enabled");
  if (const YamlNode* value = fields.find("priority")) {
    backend.priority = value->as_integer(what + ".priority", -kMostPriority, kMostPriority);
  }
  if (const YamlNode* value = fields.find("isolation")) {
    backend.isolation = value->as_choice(what + ".isolation", {"process", "none"});
  }
  if (const YamlNode* options = fields.find("options")) {
    for (const auto& [key, value] : options->as_map(what + ".options")) {
      if (value->is_null()) continue;
      backend.options[canonical_key(key->text)] = value->as_text(concat(what, ".options.", key->text));
    }
  }
}

Route read_route(const YamlNode& node) {
  const YamlFields fields(node, "routes", {"ops", "backend"});
  Route route{.ops = {}, .device = DeviceSelector::parse(fields.require("backend").as_text("a route's backend"))};
  for (const YamlNode* op : fields.require("ops").as_list("a route's ops")) route.ops.push_back(read_op_name(*op));
  return route;
}

void apply_future_keys(Config& config, const YamlFields& fields) {
  const auto warn = [&](const YamlNode& node, std::string_view what) {
    config.warnings.push_back(concat(node.where, ": ", what, " has no effect in this version"));
  };
  if (const YamlNode* value = fields.find("policy")) {
    config.policy = value->as_choice("policy", {"priority", "fastest"});
    if (config.policy != "priority") warn(*value, "policy: fastest");
  }
  if (const YamlNode* value = fields.find("verify")) {
    config.verify = value->as_choice("verify", {"none", "first_run"});
    if (config.verify != "none") warn(*value, "verify: first_run");
  }
}

// A file from a later format may have other keys, so its version is the first thing to report.
void check_version(const YamlNode& root) {
  for (const auto& [key, value] : root.as_map("")) {
    if (canonical_key(key->text) != "version" || value->is_null()) continue;
    if (value->as_integer("version", 1, INT64_MAX) > kFormatVersion) {
      value->reject("this config has version ", value->text, ", and this Tenon reads version ", kFormatVersion);
    }
  }
}

void apply_layer(Config& config, const YamlNode& root, const Path& folder) {
  check_version(root);
  std::vector<std::string> keys{"version", "plugin_dirs", "cache_dir", "backends",     "routes",
                                "policy",  "verify",      "rules",     "disable_rules"};
  for (const NumberKey& key : kNumberKeys) keys.emplace_back(key.name);
  const YamlFields fields(root, "", keys);

  for (const NumberKey& key : kNumberKeys) {
    if (const YamlNode* value = fields.find(key.name))
      config.*key.field = value->as_integer(key.name, key.least, key.most);
  }
  if (const YamlNode* value = fields.find("cache_dir")) config.cache_dir = read_path(*value, "cache_dir", folder);
  if (const YamlNode* value = fields.find("plugin_dirs")) {
    config.plugin_dirs.clear();
    for (const YamlNode* dir : value->as_list("plugin_dirs")) {
      config.plugin_dirs.push_back(read_path(*dir, "plugin_dirs", folder));
    }
  }
  if (const YamlNode* backends = fields.find("backends")) {
    for (const auto& [name, value] : backends->as_map("backends")) {
      if (value->is_null()) continue;
      apply_backend(config.backends[canonical_key(name->text)], *value, "backends." + name->text);
    }
  }
  if (const YamlNode* routes = fields.find("routes")) {
    config.routes.clear();
    for (const YamlNode* route : routes->as_list("routes")) config.routes.push_back(read_route(*route));
  }
  if (const YamlNode* value = fields.find("rules")) read_rules(*value, config.rules);
  if (const YamlNode* value = fields.find("disable_rules")) {
    for (const YamlNode* id : value->as_list("disable_rules"))
      config.disable_rules.push_back(id->as_text("a rule's id"));
  }
  apply_future_keys(config, fields);
}

}  // namespace

DeviceSelector DeviceSelector::parse(std::string_view text) {
  const size_t colon = text.find(':');
  return {canonical_key(text.substr(0, colon)),
          colon == std::string_view::npos ? "" : std::string(trim(text.substr(colon + 1)))};
}

bool DeviceSelector::matches(std::string_view backend_name, std::string_view device_id) const {
  return backend == canonical_key(backend_name) && (id.empty() || id == device_id);
}

BackendConfig Config::backend(const std::string& name) const {
  const auto found = backends.find(canonical_key(name));
  return found == backends.end() ? BackendConfig() : found->second;
}

void Config::apply_text(std::string_view yaml, const std::string& source, const Path& folder) {
  apply_layer(*this, *parse_yaml(yaml, source), folder);
}

void Config::apply_file(const Path& file) {
  apply_text(read_file(file), to_utf8(file), std::filesystem::absolute(file).parent_path());
}

void Config::apply_setting(std::string_view key_equals_value) {
  constexpr size_t kMostParts = 16;
  const std::string source = "setting " + quote(key_equals_value);
  const size_t equals = key_equals_value.find('=');
  const std::vector<std::string> parts = split(key_equals_value.substr(0, equals), '.');
  if (equals == std::string_view::npos || parts.size() > kMostParts || std::ranges::count(parts, "") != 0) {
    invalid(source, ": expected KEY=VALUE, such as backends.NAME.priority=50");
  }
  YamlPtr tree = parse_yaml(key_equals_value.substr(equals + 1), source, false);
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    const auto key =
        std::make_shared<YamlNode>(YamlNode{.kind = YamlNode::Kind::kScalar, .where = source, .text = *part});
    tree =
        std::make_shared<YamlNode>(YamlNode{.kind = YamlNode::Kind::kMap, .where = source, .entries = {{key, tree}}});
  }
  std::error_code no_working_directory;
  apply_layer(*this, *tree, std::filesystem::current_path(no_working_directory));
}

Config shipped_config(const Path& library_folder) {
  Config config;
  config.apply_text(kShippedYaml, "the built-in config", {});
  config.apply_text(kShippedRules, "the built-in rules", {});
  const Path file = library_folder / "tenon" / "tenon.yaml";
  std::error_code unreadable;
  if (!library_folder.empty() && std::filesystem::exists(file, unreadable)) config.apply_file(file);
  return config;
}

}  // namespace tenon::core
