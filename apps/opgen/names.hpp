// Names in each language's spelling.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace tenon::opgen {

// "InvStdDev", "inv_std_dev" and "invStdDev" have the same words.
std::string snake_case(std::string_view name);
std::string camel_case(std::string_view name);
std::string pascal_case(std::string_view name);

// The names of one scope in generated code. One that is reserved or taken gains an underscore, and then a number.
class Names {
 public:
  // Words, separated by spaces.
  explicit Names(std::string_view reserved);

  std::string claim(const std::string& wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace tenon::opgen
