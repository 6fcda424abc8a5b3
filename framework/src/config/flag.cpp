#include "config/flag.hpp"

#include "base/text.hpp"
#include "base/yaml.hpp"

namespace tenon::core {

Flag Flag::of(const tenon_flag& declared) {
  const auto text = [](const char* given) { return std::string(given != nullptr ? given : ""); };
  Flag flag{text(declared.name), declared.type, text(declared.description), declared.default_value != nullptr};
  if (flag.name.empty() || flag.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    invalid("a flag is named ", quote(flag.name), "; expected lower-case letters, digits and _");
  if (flag.type < TENON_FLAG_TEXT || flag.type > TENON_FLAG_CHOICE) flag.type = TENON_FLAG_TEXT;
  if (flag.type == TENON_FLAG_CHOICE) {
    flag.choices = split(text(declared.choices), ' ');
    std::erase(flag.choices, "");
    if (flag.choices.empty()) invalid("the flag ", flag.name, " has no choices");
  }
  if (flag.has_default) flag.default_value = flag.checked(declared.default_value, "its default");
  return flag;
}

std::string Flag::checked(const std::string& value, const std::string& where) const {
  const YamlNode node{.kind = YamlNode::Kind::kScalar, .where = where, .text = value};
  switch (type) {
    case TENON_FLAG_BOOL: return node.as_bool(name) ? "true" : "false";
    case TENON_FLAG_INTEGER: return concat(node.as_integer(name, INT64_MIN, INT64_MAX));
    case TENON_FLAG_CHOICE: return node.as_choice(name, choices);
    case TENON_FLAG_REAL:
      if (const std::optional<double> number = parse_real(trim(value))) return concat(*number);
      node.reject(name, " is ", quote(value), "; expected a number");
    default: return value;
  }
}

const Flag& find_flag(const std::vector<Flag>& flags, const std::string& name, std::string_view kind,
                      const std::string& where) {
  std::vector<std::string> names;
  for (const Flag& flag : flags) {
    if (flag.name == name) return flag;
    names.push_back(flag.name);
  }
  invalid(where, ": unknown ", kind, " ", quote(name), names.empty() ? "; none is declared" : suggest(name, names));
}

}  // namespace tenon::core
