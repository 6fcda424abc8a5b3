#include "config/rule_reader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "graph/definition.hpp"
#include "rules/doubts.hpp"

namespace tenon::core {
namespace {

using Kind = Condition::Kind;

constexpr int64_t kMostAdjustment = 1'000'000'000;

// The parts of an "all" or an "any" have no order, so the ones that are quickest to test go first.
Condition streamlined(Condition joined) {
  if (joined.parts.size() == 1) return std::move(joined.parts[0]);
  std::ranges::stable_sort(joined.parts, {}, [](const Condition& part) {
    return std::pair(part.kind == Kind::kMatches, part.parts.size());
  });
  joined.parts.shrink_to_fit();
  return joined;
}

Condition read_bound(const YamlNode& node, const std::string& text, Kind kind, const std::string& fact) {
  if (!parse_version(text)) node.reject(quote(node.text), " is no number or version, such as 101.2111");
  return {kind, fact, Comparable::of(text)};
}

// The items of a list that has been typed without its brackets. A comma in brackets or within a number parts nothing.
std::vector<std::string> items_of(const std::string& text) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto is_digit = [&](size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    const bool is_in_number = is_digit(i - 1) && is_digit(i + 1) && text.compare(i + 1, 2, "0x") != 0;
    if (text[i] == ',' && depth <= 0 && !is_in_number) {
      items.emplace_back();
    } else {
      items.back() += text[i];
    }
  }
  for (std::string& item : items) item = without_curly_quotes(std::string(trim(item)));
  if (items.size() > 1) std::erase(items, "");
  return items;
}

Condition read_value(const YamlNode& node, const std::string& text, const std::string& fact) {
  if (is_version_fact(fact)) return read_bound(node, text, Kind::kEqual, fact);
  // A name tends to start with its maker's, so a pattern that isn't marked as one may start at any word.
  if (text.find_first_of("*?") != std::string::npos) {
    return {Kind::kAny,
            "",
            {},
            {{Kind::kMatches, fact, Comparable::of(text)}, {Kind::kMatches, fact, Comparable::of("* " + text)}}};
  }
  const bool is_one_feature = fact == "features" && !text.empty() && text.find(' ') == std::string::npos;
  return {is_one_feature ? Kind::kHas : Kind::kEqual, fact, Comparable::of(text)};
}

// Free text, such as "Micro-Star International Co., Ltd.", may also be meant whole.
Condition read_choices(const YamlNode& node, const std::string& fact) {
  const std::vector<std::string> items = items_of(node.as_text(fact));
  Condition any{Kind::kAny};
  for (const std::string& item : items) any.parts.push_back(read_value(node, item, fact));
  if (items.size() != 1 && is_free_text(fact)) any.parts.push_back(read_value(node, node.text, fact));
  return streamlined(std::move(any));
}

Condition read_test(const YamlNode& node, const std::string& fact) {
  if (node.kind == YamlNode::Kind::kList) {
    Condition any{Kind::kAny};
    for (const YamlPtr& item : node.items) any.parts.push_back(read_test(*item, fact));
    return streamlined(std::move(any));
  }
  if (node.is_null())
    node.reject("the test of ", fact,
                " has no value; if it is a choice for the fact before it, the choices go in brackets, as [a, b]");
  if (node.kind != YamlNode::Kind::kMap) {
    if (fact == "on_battery") return {Kind::kEqual, fact, Comparable::of(node.as_bool(fact) ? "true" : "false")};
    return read_choices(node, fact);
  }

  const YamlFields fields(node, fact, {"min", "max", "below", "matches", "has", "exists", "not"});
  Condition all;
  for (const auto& [name, kind] : {std::pair("min", Kind::kMin), {"max", Kind::kMax}, {"below", Kind::kBelow}}) {
    if (const YamlNode* bound = fields.find(name))
      all.parts.push_back(read_bound(*bound, bound->as_text(fact), kind, fact));
  }
  if (const YamlNode* value = fields.find("matches"))
    all.parts.push_back({Kind::kMatches, fact, Comparable::of(value->as_text("matches"))});
  if (const YamlNode* value = fields.find("has"))
    all.parts.push_back({Kind::kHas, fact, Comparable::of(value->as_text("has"))});
  if (const YamlNode* value = fields.find("exists"))
    all.parts.push_back({value->as_bool("exists") ? Kind::kExists : Kind::kMissing, fact});
  if (const YamlNode* value = fields.find("not"))
    all.parts.push_back({Kind::kNot, fact, {}, {read_test(*value, fact)}});
  // Ignoring it would widen the rule to every device.
  if (all.parts.empty()) node.reject("the test of ", fact, " is empty");
  return streamlined(std::move(all));
}

Condition read_when(const YamlNode& node) {
  Condition all;
  for (const auto& [key, value] : node.as_map("when")) {
    const std::string fact = canonical_text(key->text);
    if (fact != "any") {
      all.parts.push_back(read_test(*value, fact));
      continue;
    }
    Condition& any = all.parts.emplace_back(Condition{Kind::kAny});
    for (const YamlNode* choice : value->as_list("any")) any.parts.push_back(read_when(*choice));
  }
  return streamlined(std::move(all));
}

Facts read_texts(const YamlNode* node, std::string_view what) {
  Facts texts;
  if (node == nullptr) return texts;
  for (const auto& [key, value] : node->as_map(what)) {
    if (!value->is_null()) texts[canonical_text(key->text)] = value->as_text(key->text);
  }
  return texts;
}

Effects read_then(const YamlNode& node) {
  const YamlFields fields(node, "then",
                          {"deny", "adjust", "disable_ops", "disable_features", "options", "flags", "set"});
  Effects then{.options = read_texts(fields.find("options"), "options"),
               .flags = read_texts(fields.find("flags"), "flags"),
               .set = read_texts(fields.find("set"), "set")};
  if (const YamlNode* value = fields.find("deny")) then.deny = value->as_bool("deny");
  if (const YamlNode* value = fields.find("adjust"))
    then.adjust = value->as_integer("adjust", -kMostAdjustment, kMostAdjustment);
  if (const YamlNode* value = fields.find("disable_ops")) {
    for (const YamlNode* op : value->as_list("disable_ops")) then.disable_ops.insert(read_op_name(*op));
  }
  if (const YamlNode* value = fields.find("disable_features")) {
    for (const YamlNode* names : value->as_list("disable_features")) {
      for (const std::string& name : items_of(names->as_text("a feature")))
        then.disable_features.insert(canonical_text(name));
    }
  }
  return then;
}

void read_list(const YamlNode& node, std::vector<Rule>& rules, std::set<std::string>& ids) {
  for (const YamlNode* item : node.as_list("rules")) {
    const YamlFields fields(*item, "rules", {"id", "when", "then", "reason", "source", "rules"});
    const YamlNode& id = fields.require("id");
    Rule& rule = rules.emplace_back();
    rule.id = trim(id.as_text("id"));
    rule.origin = {id.where};
    if (rule.id.empty()) id.reject("this rule's id is empty");
    if (!ids.insert(canonical_text(rule.id)).second)
      id.reject("there is already a rule ", quote(rule.id), "; give this one another id");
    if (const YamlNode* value = fields.find("when")) rule.when = read_when(*value);
    if (const YamlNode* value = fields.find("then")) rule.then = read_then(*value);
    if (const YamlNode* value = fields.find("reason")) rule.reason = value->as_text("reason");
    if (const YamlNode* value = fields.find("source")) rule.source = value->as_text("source");
    if (const YamlNode* value = fields.find("rules")) read_list(*value, rule.children, ids);
  }
}

}  // namespace

std::vector<Rule> read_rules(const YamlNode& node, std::set<std::string>& ids) {
  std::vector<Rule> rules;
  read_list(node, rules, ids);
  return rules;
}

std::string read_op_name(const YamlNode& node) {
  const std::string wanted = to_lower(trim(node.as_text("an op's name")));
  std::vector<std::string> names;
  for (const OpSchema& schema : op_schemas()) {
    names.emplace_back(schema.name);
    if (to_lower(schema.name) == wanted) return names.back();
  }
  // It may be a plugin's.
  const bool is_ours = wanted.starts_with("tenon.") || wanted.find('.') == std::string::npos;
  if (!is_ours && is_dotted_name(wanted)) return std::string(trim(node.text));
  node.reject("unknown op ", quote(node.text), suggest(node.text, names));
}

}  // namespace tenon::core
