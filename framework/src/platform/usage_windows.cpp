#include "platform/usage.hpp"
#include "platform/windows.hpp"

namespace tenon::core {

// Handles are multiples of 4. Wine has no GetProcessHandleCount.
Usage current_usage() {
  constexpr RawHandle kMostHandles = 4096;
  Usage usage;
  for (RawHandle each = 1; each <= kMostHandles; ++each) {
    DWORD flags = 0;
    usage.handles += ::GetHandleInformation(native(4 * each), &flags) != 0 ? 1 : 0;
  }
  return usage;
}

}  // namespace tenon::core
