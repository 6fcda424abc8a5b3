#pragma once

#include <string>

namespace tenon::core {

// Where something was written, such as "tenon.yaml:7:5". That makes no difference to what it means.
struct Origin {
  std::string text;

  bool operator==(const Origin& /*other*/) const { return true; }
};

}  // namespace tenon::core
