// What the checker tells the host that started it. Any thread may call these.
#pragma once

#include <functional>

#include "remote/plugin_check.hpp"

namespace tenon::checker {

using Kind = core::CheckNote::Kind;

// Ends the process if no host started it.
core::CheckRequest take_request();

void tell(Kind kind, const std::string& text = "", const std::string& mend = "");

// Something that the plugin does wrong.
struct Fault {
  std::string what;
  std::string mend;
};

inline void require(bool holds, const std::string& what, const std::string& mend) {
  if (!holds) throw Fault{what, mend};
}

// Tells of a Fault or an error in `body` as a failure of `subject`, which may be empty, and then returns false.
bool attempt(const std::string& subject, const std::function<void()>& body);

// The same for a whole check. `body` returns what it has found to hold, or nothing if it has told of that itself.
bool check(const std::string& device, const std::string& name, const std::function<std::string()>& body);

}  // namespace tenon::checker
