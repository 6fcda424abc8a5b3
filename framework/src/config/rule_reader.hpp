// Rules and op names, from YAML.
#pragma once

#include "base/yaml.hpp"
#include "rules/rule.hpp"

namespace tenon::core {

// Adds their canonical ids to `ids`, in which none may be yet.
std::vector<Rule> read_rules(const YamlNode& node, std::set<std::string>& ids);

// The op's name as it is defined, whatever its letter case here.
std::string read_op_name(const YamlNode& node);

}  // namespace tenon::core
