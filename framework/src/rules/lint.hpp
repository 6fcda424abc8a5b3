// Finds rules that are legal, and yet can't be what their author meant.
#pragma once

#include "rules/rule.hpp"

namespace tenon::core {

// One line for each rule that can never match, and for each fact that nobody supplies. `more_facts` are those that
// plugins and the app are known to give, beside the usual ones.
std::vector<std::string> lint_rules(std::span<const Rule> rules, std::set<std::string> more_facts);

}  // namespace tenon::core
