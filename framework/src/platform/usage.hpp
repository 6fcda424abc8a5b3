// What this process holds, for finding leaks.
#pragma once

#include <cstdint>

namespace tenon::core {

struct Usage {
  int64_t handles = 0;
  int64_t heap_bytes = 0;  // 0 where the system doesn't tell
};

Usage current_usage();

}  // namespace tenon::core
