// Finds the values in rules that no device would report as they are typed, so that their test never holds.
#pragma once

#include "rules/rule.hpp"

namespace tenon::core {

bool is_version_fact(std::string_view fact);

// False for a fact that is a number, a version, or one word of a few.
bool is_free_text(std::string_view fact);

// One line for each such value, with its cause and the mend. `backends` are those that are known to exist. With the
// facts of real `devices`, it also finds a value that is only a part of one.
std::vector<std::string> doubt_values(std::span<const Rule> rules, const std::vector<std::string>& backends,
                                      std::span<const Facts> devices = {});

}  // namespace tenon::core
