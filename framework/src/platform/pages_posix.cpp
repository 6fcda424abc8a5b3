#include <sys/mman.h>

#include <cstdint>

#include "platform/pages.hpp"

namespace tenon::core {

void prefer_huge_pages([[maybe_unused]] std::byte* data, [[maybe_unused]] size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t skipped = -reinterpret_cast<uintptr_t>(data) % kHugePage;
  if (bytes >= 4 * kHugePage) ::madvise(data + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

void drop_pages(const void* data, size_t bytes) noexcept { ::madvise(const_cast<void*>(data), bytes, MADV_DONTNEED); }

}  // namespace tenon::core
