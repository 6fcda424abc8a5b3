// Rules and op names, from YAML.
#pragma once

#include "config/yaml.hpp"
#include "rules/rule.hpp"

namespace tenon::core {

// Adds the list at `node` to `rules`. An id may appear once among them all.
void read_rules(const YamlNode& node, std::vector<Rule>& rules);

// The op's name as it is defined, whatever its letter case here.
std::string read_op_name(const YamlNode& node);

}  // namespace tenon::core
