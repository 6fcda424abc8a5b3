// Calls into the CPU plugin that may fail through no fault of a test's. They go through its C table, since libc++ can't
// tell the type of an exception that another binary has thrown.
#pragma once

#include "mischief.hpp"
#include "tenon/sdk/plugin.hpp"

namespace tenon::mischief {

inline const tenon_plugin& cpu() {
  static const tenon_plugin* const table = entry_of(TENON_CPU_PLUGIN)(TENON_ABI_VERSION);
  return *table;
}

template <class Function, class... Arguments>
void call_cpu(Function function, sdk::Execution& execution, Arguments... arguments) {
  std::array<char, 1024> text{};
  tenon_message message{text.data(), text.size()};
  const tenon_status status = function(reinterpret_cast<tenon_execution*>(&execution), arguments..., &message);
  if (status != TENON_OK) sdk::fail(status, text.data());
}

}  // namespace tenon::mischief
