#include <fcntl.h>

#include <cstdlib>

#include "platform/usage.hpp"

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace tenon::core {

Usage current_usage() {
  constexpr int kMostDescriptors = 4096;
  Usage usage;
  for (int each = 0; each < kMostDescriptors; ++each) usage.handles += ::fcntl(each, F_GETFD) != -1 ? 1 : 0;
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
  const struct mallinfo2 heap = ::mallinfo2();
  usage.heap_bytes = static_cast<int64_t>(heap.uordblks + heap.hblkhd);
#endif
  return usage;
}

}  // namespace tenon::core
