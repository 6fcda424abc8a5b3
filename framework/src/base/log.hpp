#pragma once

#include <functional>
#include <string>

#include "tenon/abi/base.h"

namespace tenon::core {

// Takes one line. It may be called from any thread.
using Log = std::function<void(tenon_log_level, const std::string&)>;

}  // namespace tenon::core
