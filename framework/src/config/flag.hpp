// The declaration of a typed setting.
#pragma once

#include <optional>

#include "base/codec.hpp"
#include "tenon/abi/flag.h"

namespace tenon::core {

struct Flag {
  std::string name;
  tenon_flag_type type = TENON_FLAG_TEXT;
  std::string description;
  bool has_default = false;
  std::string default_value;
  std::vector<std::string> choices;

  // Throws if the declaration makes no sense.
  static Flag of(const tenon_flag& declared);

  // The one spelling of a value. If it isn't of this type, the error starts with `where`.
  std::string checked(const std::string& value, const std::string& where) const;

  bool operator==(const Flag&) const = default;
  TENON_FIELDS(name, type, description, has_default, default_value, choices)
};

// If there is none, the error starts with `where`, and calls it an unknown `kind`.
const Flag& find_flag(const std::vector<Flag>& flags, const std::string& name, std::string_view kind,
                      const std::string& where);

}  // namespace tenon::core
