// Typed reads of a YAML tree. They use the scalar's text, since yaml-cpp's own conversions follow the locale.
#include <algorithm>

#include "base/text.hpp"
#include "base/yaml.hpp"

namespace tenon::core {
namespace {

[[noreturn]] void mismatch(const YamlNode& node, std::string_view what, std::string_view expected) {
  std::string found = quote(node.text);
  if (node.kind == YamlNode::Kind::kNull) found = "nothing";
  if (node.kind == YamlNode::Kind::kList) found = "a list";
  if (node.kind == YamlNode::Kind::kMap) found = "a map";
  const bool wants_map = expected.starts_with("a map");
  const bool lacks_space = wants_map && node.text.find_first_of(":=") != std::string::npos;
  node.reject(what.empty() ? "the file" : what, " must be ", expected, ", got ", found,
              lacks_space ? "; write \"key: value\", with a space after the colon" : "");
}

}  // namespace

const std::string& YamlNode::as_text(std::string_view what) const {
  if (kind != Kind::kScalar) mismatch(*this, what, "text");
  return text;
}

int64_t YamlNode::as_integer(std::string_view what, int64_t least, int64_t most) const {
  const std::optional<int64_t> value = parse_integer(text);
  if (!value) mismatch(*this, what, "a whole number, such as 1000");
  if (*value < least || *value > most) mismatch(*this, what, concat("between ", least, " and ", most));
  return *value;
}

bool YamlNode::as_bool(std::string_view what) const {
  const std::string word = to_lower(trim(text));
  if (word == "true" || word == "yes" || word == "y" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "n" || word == "off" || word == "0") return false;
  mismatch(*this, what, "true or false");
}

std::string YamlNode::as_choice(std::string_view what, const std::vector<std::string>& choices) const {
  std::string word = canonical_key(as_text(what));
  if (std::ranges::find(choices, word) == choices.end()) {
    reject("unknown value ", quote(text), " for ", what, suggest(word, choices));
  }
  return word;
}

const std::vector<YamlEntry>& YamlNode::as_map(std::string_view what) const {
  if (kind != Kind::kMap && kind != Kind::kNull) mismatch(*this, what, "a map of keys and values");
  return entries;
}

std::vector<const YamlNode*> YamlNode::as_list(std::string_view what) const {
  if (kind == Kind::kMap) mismatch(*this, what, "a list");
  if (kind == Kind::kScalar) return {this};
  std::vector<const YamlNode*> list;
  for (const YamlPtr& item : items) {
    if (!item->is_null()) list.push_back(item.get());
  }
  return list;
}

std::string canonical_key(std::string_view key) {
  std::string name = to_lower(trim(key));
  std::ranges::replace(name, '-', '_');
  return name;
}

YamlFields::YamlFields(const YamlNode& map, const std::string& what, const std::vector<std::string>& keys) : map_(map) {
  for (const auto& [key, value] : map.as_map(what)) {
    std::string name = canonical_key(key->text);
    if (std::ranges::find(keys, name) != keys.end()) {
      fields_.emplace_back(std::move(name), value.get());
      continue;
    }
    // A top-level key may exist only to hold an anchor. What it holds is checked where it is used.
    if (what.empty() && value->aliased) continue;
    key->reject("unknown key ", quote(key->text), what.empty() ? "" : " under ", what, suggest(name, keys));
  }
}

const YamlNode* YamlFields::find(std::string_view key) const {
  for (const auto& [name, value] : fields_) {
    if (name == key && !value->is_null()) return value;
  }
  return nullptr;
}

const YamlNode& YamlFields::require(std::string_view key) const {
  const YamlNode* value = find(key);
  if (value == nullptr) map_.reject("the key ", quote(key), " is missing");
  return *value;
}

}  // namespace tenon::core
