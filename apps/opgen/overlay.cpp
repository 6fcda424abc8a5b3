#include "overlay.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "names.hpp"
#include "platform/files.hpp"

namespace tenon::opgen {
namespace {

using core::quote;
using core::read_identifier;
using core::YamlFields;
using core::YamlNode;

// GROUP.NAME
Endpoint parse_endpoint(const YamlNode& node) {
  const std::vector<std::string> parts = core::split(node.as_text("an endpoint"), '.');
  if (parts.size() != 2 || !std::ranges::all_of(parts, core::is_identifier))
    node.reject("an endpoint must be GROUP.NAME, got ", quote(node.text));
  return {parts[0], parts[1], "", node.where};
}

std::string key_of(const Endpoint& endpoint) { return snake_case(endpoint.group) + '.' + snake_case(endpoint.name); }

class Overlays {
 public:
  explicit Overlays(const std::vector<OpDefinition>& definitions) : definitions_(definitions) {
    for (const OpDefinition& definition : definitions) ops_.push_back(api_of(definition));
  }

  void read(const std::filesystem::path& file) {
    const YamlNode& root = *files_.emplace_back(core::parse_yaml(core::read_file(file), core::to_utf8(file)));
    const YamlFields fields(root, "", {"groups", "booleans", "ops"});
    if (const YamlNode* groups = fields.find("groups")) {
      for (const auto& [family, group] : groups->as_map("groups")) regroup(*family, *group);
    }
    if (const YamlNode* booleans = fields.find("booleans")) {
      for (const YamlNode* name : booleans->as_list("booleans")) make_boolean(*name);
    }
    if (const YamlNode* ops = fields.find("ops")) {
      for (const auto& [id, changes] : ops->as_map("ops")) change(find(*id), *changes);
    }
  }

  std::vector<ApiOp> finish() {
    std::set<std::string> known;
    for (const ApiOp& op : ops_) {
      for (const Endpoint& endpoint : op.endpoints) {
        if (op.visibility == Visibility::kVisible) known.insert(key_of(endpoint));
      }
    }
    for (const ApiOp& op : ops_) {
      for (const Endpoint& endpoint : op.endpoints) {
        if (endpoint.replacement.empty()) continue;
        const YamlNode& pointer = *pointers_.at(endpoint.replacement);
        if (!known.contains(key_of(parse_endpoint(pointer))))
          pointer.reject("there is no endpoint ", quote(pointer.text));
      }
    }
    return std::move(ops_);
  }

 private:
  ApiOp& find(const YamlNode& id) {
    const auto found = std::ranges::find(ops_, id.as_text("an op"), &ApiOp::id);
    if (found != ops_.end()) return *found;
    std::vector<std::string> ids;
    ids.reserve(ops_.size());
    for (const ApiOp& op : ops_) ids.push_back(op.id);
    id.reject("there is no op ", quote(id.text), core::suggest(id.text, ids));
  }

  void regroup(const YamlNode& family, const YamlNode& group) {
    if (std::ranges::count(definitions_, family.text, &OpDefinition::family) == 0)
      family.reject("no op is defined in ", family.text, ".yaml");
    for (size_t i = 0; i < ops_.size(); ++i) {
      if (definitions_[i].family == family.text && !placed_.contains(ops_[i].id))
        ops_[i].endpoints[0].group = read_identifier(group, "a group");
    }
  }

  void make_boolean(const YamlNode& name) {
    bool is_found = false;
    for (ApiOp& op : ops_) {
      for (Setting& setting : op.settings) {
        if (setting.id != name.as_text("an attribute") || (setting.kind != "int" && setting.kind != "bool")) continue;
        setting.kind = "bool";
        is_found = true;
      }
    }
    if (!is_found) name.reject("no op has an int attribute ", quote(name.text));
  }

  std::string read_pointer(const YamlNode& node) {
    parse_endpoint(node);
    pointers_[node.text] = &node;
    return node.text;
  }

  Endpoint read_endpoint(const YamlNode& node) {
    if (node.kind == YamlNode::Kind::kScalar) return parse_endpoint(node);
    const YamlFields fields(node, "endpoints", {"name", "deprecated"});
    Endpoint endpoint = parse_endpoint(fields.require("name"));
    if (const YamlNode* pointer = fields.find("deprecated")) endpoint.replacement = read_pointer(*pointer);
    return endpoint;
  }

  void change(ApiOp& op, const YamlNode& node) {
    const YamlFields fields(
        node, "ops." + op.id,
        {"name", "doc", "endpoints", "deprecated", "visibility", "inputs", "outputs", "attributes"});
    if (const YamlNode* endpoints = fields.find("endpoints")) {
      op.endpoints.clear();
      for (const YamlNode* item : endpoints->as_list("endpoints")) op.endpoints.push_back(read_endpoint(*item));
      if (op.endpoints.empty()) endpoints->reject("an op needs an endpoint; to leave it out, set its visibility");
      placed_.insert(op.id);
    }
    if (const YamlNode* name = fields.find("name")) {
      op.endpoints[0].name = read_identifier(*name, "name");
      op.endpoints[0].where = name->where;
    }
    if (const YamlNode* doc = fields.find("doc")) op.doc = doc->as_text("doc");
    if (const YamlNode* pointer = fields.find("deprecated")) {
      for (Endpoint& endpoint : op.endpoints) endpoint.replacement = read_pointer(*pointer);
    }
    if (const YamlNode* visibility = fields.find("visibility")) set_visibility(op, *visibility);
    change_members(op.inputs, fields.find("inputs"), op.id + " has no input ");
    change_members(op.outputs, fields.find("outputs"), op.id + " has no output ");
    change_members(op.settings, fields.find("attributes"), op.id + " has no attribute ");
  }

  static void set_visibility(ApiOp& op, const YamlNode& node) {
    const std::string word = node.as_choice("visibility", {"visible", "hidden", "skipped"});
    if (std::ranges::count(op.settings, "graph", &Setting::kind) != 0) {
      if (word != "skipped") node.reject(op.id, " has a graph attribute, so it is always skipped");
      return;
    }
    op.visibility = word == "visible"  ? Visibility::kVisible
                    : word == "hidden" ? Visibility::kHidden
                                       : Visibility::kSkipped;
    op.why_skipped = "an overlay skips it";
  }

  template <class T>
  static void change_members(std::vector<T>& members, const YamlNode* changes, const std::string& complaint) {
    if (changes == nullptr) return;
    for (const auto& [id, value] : changes->as_map("a list of arguments")) {
      const auto member = std::ranges::find(members, id->text, &T::id);
      if (member == members.end()) id->reject(complaint, quote(id->text));
      const YamlFields fields(*value, id->text, {"name", "doc"});
      if (const YamlNode* name = fields.find("name")) member->name = read_identifier(*name, "name");
      if (const YamlNode* doc = fields.find("doc")) member->doc = doc->as_text("doc");
    }
  }

  const std::vector<OpDefinition>& definitions_;
  std::vector<ApiOp> ops_;
  std::vector<core::YamlPtr> files_;
  std::set<std::string> placed_;  // the ops that have their own endpoints
  std::map<std::string, const YamlNode*> pointers_;
};

}  // namespace

std::vector<ApiOp> apply_overlays(const std::vector<OpDefinition>& definitions,
                                  const std::vector<std::filesystem::path>& folders) {
  Overlays overlays(definitions);
  for (const auto& folder : folders) {
    for (const auto& file : core::yaml_files_in(folder)) overlays.read(file);
  }
  return overlays.finish();
}

}  // namespace tenon::opgen
