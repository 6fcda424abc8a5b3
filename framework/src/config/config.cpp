#include "config/config.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "config/rule_reader.hpp"
#include "config/shipped_yaml.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"

namespace tenon::core {
namespace {

constexpr int64_t kFormatVersion = 1;
constexpr int64_t kMostPriority = 1'000'000'000;
constexpr int64_t kMostMilliseconds = 1'000'000'000;

constexpr auto kNumberKeys = std::to_array<NumberKey>({
    {"threads", &Config::threads, 0, 1024, "How many threads compute; 0 is one for each core."},
    {"probe_timeout_ms", &Config::probe_timeout_ms, 1, kMostMilliseconds,
     "The time for each step of listing, opening or testing a device."},
    {"run_timeout_ms", &Config::run_timeout_ms, 1, kMostMilliseconds,
     "The time without progress after which a worker counts as hung."},
    {"startup_wait_ms", &Config::startup_wait_ms, 0, kMostMilliseconds,
     "How long a session waits for a better device before it starts."},
    {"retry_after_ms", &Config::retry_after_ms, 0, kMostMilliseconds, "How long a lost device is left alone."},
    {"quarantine_after", &Config::quarantine_after, 1, 1'000'000'000,
     "How many losses in close succession quarantine a device."},
    {"min_offload_flops", &Config::min_offload_flops, 0, INT64_MAX, "Less work than this stays in the app's process."},
    {"memory_budget_mb", &Config::memory_budget_mb, 0, 1'000'000'000,
     "The most memory on all devices together; 0 is no limit."},
    {"max_config_mb", &Config::max_config_mb, 1, 1024, "The size of a later config file."},
    {"max_config_depth", &Config::max_config_depth, 8, 256, "How deep a later config may nest."},
    {"max_config_values", &Config::max_config_values, 100, 1'000'000'000,
     "How many values a later config may have, with its aliases expanded."},
    {"max_graph_depth", &Config::max_graph_depth, 1, 256,
     "How deep a model's branches, loops and calls of functions may nest."},
    {"max_nodes", &Config::max_nodes, 1, 1'000'000'000,
     "How many nodes a model may have, with its functions written out."},
    {"max_rank", &Config::max_rank, 8, 4096, "How many dimensions a tensor may have."},
    {"max_tensor_mb", &Config::max_tensor_mb, 1, 1'000'000'000, "The size of one tensor."},
    {"max_download_mb", &Config::max_download_mb, 1, 1'000'000'000,
     "The size of a downloaded model with its data, and of all the downloads that are kept."},
});

constexpr auto kChoiceKeys = std::to_array<ChoiceKey>({
    {"model_files", &Config::model_files, "copy map",
     "Whether a model keeps a copy of its files, or maps them where they are."},
    {"policy", &Config::policy, "measured priority fastest",
     "What picks a model's device: rank unless it is measured to be slow, rank alone, or time alone."},
    {"verify", &Config::verify, "background first_run none",
     "When a device is checked against the reference: while that answers, before the first result, or never."},
});

Path read_path(const YamlNode& node, std::string_view what, const Path& folder) {
  const std::string& text = node.as_text(what);
  if (text.empty()) node.reject(what, " has an empty path");
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) {
    node.reject("this path has a control character: a backslash starts an escape in double quotes; use single quotes");
  }
  return (folder / with_context([&] { return node.where; }, [&] { return expand_path(text); })).lexically_normal();
}

void note_origin(Config& config, const std::string& key, const YamlNode& value) { config.origins[key] = value.where; }

void merge_texts(Config& config, Facts& texts, const YamlNode& node, const std::string& what) {
  for (const auto& [key, value] : node.as_map(what)) {
    if (value->is_null()) continue;
    const std::string name = canonical_key(key->text);
    texts[name] = value->as_text(concat(what, '.', name));
    note_origin(config, concat(what, '.', name), *key);
  }
}

void apply_backend(Config& config, const YamlNode& name, const YamlNode& node) {
  BackendConfig& backend = config.backends[canonical_key(name.text)];
  const std::string what = "backends." + canonical_key(name.text);
  const std::vector<std::string> keys{"enabled", "priority", "isolation", "self_test", "options"};
  const YamlFields fields(node, what, keys);
  note_origin(config, what, name);
  for (const std::string& key : keys) {
    if (const YamlNode* value = fields.find(key)) note_origin(config, concat(what, '.', key), *value);
  }
  if (const YamlNode* value = fields.find("enabled")) backend.enabled = value->as_bool(what + ".enabled");
  if (const YamlNode* value = fields.find("self_test")) backend.self_test = value->as_bool(what + ".self_test");
  if (const YamlNode* value = fields.find("priority")) {
    backend.priority = value->as_integer(what + ".priority", -kMostPriority, kMostPriority);
    config.own_priorities.insert(canonical_key(name.text));
  }
  if (const YamlNode* value = fields.find("isolation")) {
    backend.isolation = value->as_choice(what + ".isolation", {"process", "none"});
  }
  if (const YamlNode* options = fields.find("options"))
    merge_texts(config, backend.options, *options, what + ".options");
}

Route read_route(const YamlNode& node) {
  const YamlFields fields(node, "routes", {"ops", "backend"});
  Route route{.ops = {},
              .device = DeviceSelector::parse(fields.require("backend").as_text("a route's backend")),
              .origin = {node.where}};
  for (const YamlNode* op : fields.require("ops").as_list("a route's ops")) route.ops.push_back(read_op_name(*op));
  return route;
}

void drop_rules(std::vector<Rule>& rules, const std::set<std::string>& ids) {
  std::erase_if(rules, [&](const Rule& rule) { return ids.contains(canonical_text(rule.id)); });
  for (Rule& rule : rules) drop_rules(rule.children, ids);
}

// A rule takes the place of a shipped one with its id, so that a later Tenon's new rule can't break a config.
void apply_rule_keys(Config& config, const YamlFields& fields) {
  if (const YamlNode* value = fields.find("disable_rules")) {
    for (const YamlNode* id : value->as_list("disable_rules")) {
      note_origin(config,
                  "disable_rules." + *config.disable_rules.insert(canonical_text(id->as_text("a rule's id"))).first,
                  *id);
    }
  }
  const YamlNode* added = fields.find("rules");
  const YamlNode* replacement = fields.find("shipped_rules");
  if (added == nullptr && replacement == nullptr) return;
  const auto shipped_end = config.rules.begin() + static_cast<std::ptrdiff_t>(config.shipped_rule_count);
  std::vector<Rule> own(std::make_move_iterator(shipped_end), std::make_move_iterator(config.rules.end()));
  config.rules.resize(config.shipped_rule_count);
  if (std::set<std::string> ids; replacement != nullptr) config.rules = read_rules(*replacement, ids);
  if (added != nullptr) std::ranges::move(read_rules(*added, config.own_rule_ids), std::back_inserter(own));
  drop_rules(config.rules, config.own_rule_ids);
  config.shipped_rule_count = config.rules.size();
  std::ranges::move(own, std::back_inserter(config.rules));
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
  std::vector<std::string> keys{"version", "plugin_dirs", "cache_dir", "worker_path",   "backends",     "routes",
                                "facts",   "flags",       "rules",     "shipped_rules", "disable_rules"};
  for (const NumberKey& key : kNumberKeys) keys.emplace_back(key.name);
  for (const ChoiceKey& key : kChoiceKeys) keys.emplace_back(key.name);
  const YamlFields fields(root, "", keys);
  for (const std::string& key : keys) {
    if (const YamlNode* value = fields.find(key)) note_origin(config, key, *value);
  }

  for (const ChoiceKey& key : kChoiceKeys) {
    if (const YamlNode* value = fields.find(key.name))
      config.*key.field = value->as_choice(key.name, split(key.choices, ' '));
  }
  for (const NumberKey& key : kNumberKeys) {
    if (const YamlNode* value = fields.find(key.name))
      config.*key.field = value->as_integer(key.name, key.least, key.most);
  }
  if (const YamlNode* value = fields.find("cache_dir")) config.cache_dir = read_path(*value, "cache_dir", folder);
  if (const YamlNode* value = fields.find("worker_path")) config.worker_path = read_path(*value, "worker_path", folder);
  if (const YamlNode* value = fields.find("facts")) merge_texts(config, config.facts, *value, "facts");
  if (const YamlNode* value = fields.find("flags")) merge_texts(config, config.flags, *value, "flags");
  if (const YamlNode* value = fields.find("plugin_dirs")) {
    config.plugin_dirs.clear();
    for (const YamlNode* dir : value->as_list("plugin_dirs")) {
      config.plugin_dirs.push_back(read_path(*dir, "plugin_dirs", folder));
    }
  }
  if (const YamlNode* backends = fields.find("backends")) {
    for (const auto& [name, value] : backends->as_map("backends")) {
      if (!value->is_null()) apply_backend(config, *name, *value);
    }
  }
  if (const YamlNode* routes = fields.find("routes")) {
    config.routes.clear();
    for (const YamlNode* route : routes->as_list("routes")) config.routes.push_back(read_route(*route));
  }
  apply_rule_keys(config, fields);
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

std::span<const NumberKey> number_keys() { return kNumberKeys; }
std::span<const ChoiceKey> choice_keys() { return kChoiceKeys; }

std::string Config::origin_of(const std::string& key) const {
  const auto found = origins.find(key);
  return found != origins.end() ? found->second : "default";
}

BackendConfig Config::backend(const std::string& name) const {
  const auto found = backends.find(canonical_key(name));
  return found == backends.end() ? BackendConfig() : found->second;
}

void Config::apply_text(std::string_view yaml, const std::string& source, const Path& folder) {
  apply_layer(*this, *parse_yaml(yaml, source, *this), folder);
}

void Config::apply_file(const Path& file) {
  apply_text(read_file(file, static_cast<size_t>(max_config_mb << 20) + 1), to_utf8(file),
             std::filesystem::absolute(file).parent_path());
}

void Config::apply_setting(std::string_view key_equals_value, const Path& folder) {
  constexpr size_t kMostParts = 16;
  const std::string source = "setting " + quote(key_equals_value);
  const size_t equals = key_equals_value.find('=');
  const std::vector<std::string> parts = split(key_equals_value.substr(0, equals), '.');
  if (equals == std::string_view::npos || parts.size() > kMostParts || std::ranges::count(parts, "") != 0) {
    invalid(source, ": expected KEY=VALUE, such as backends.NAME.priority=50");
  }
  YamlPtr tree = parse_yaml(key_equals_value.substr(equals + 1), source, *this, false);
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    const auto key =
        std::make_shared<YamlNode>(YamlNode{.kind = YamlNode::Kind::kScalar, .where = source, .text = *part});
    tree =
        std::make_shared<YamlNode>(YamlNode{.kind = YamlNode::Kind::kMap, .where = source, .entries = {{key, tree}}});
  }
  apply_layer(*this, *tree, folder);
}

Config shipped_config(const Path& library_folder) {
  Config config;
  config.apply_text(kShippedYaml, "built-in tenon.yaml", {});
  config.apply_text(kShippedRules, "built-in compatibility.yaml", {});
  config.shipped_rule_count = config.rules.size();
  config.own_rule_ids.clear();
  config.own_priorities.clear();
  for (const auto& [name, settings] : config.backends) config.shipped_backends.insert(name);
  const Path file = library_folder / "tenon" / "tenon.yaml";
  if (!library_folder.empty() && file_status(file)) config.apply_file(file);
  return config;
}

}  // namespace tenon::core
