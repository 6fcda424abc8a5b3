#include <sys/mman.h>

#include <cstdint>

#include "platform/pages.hpp"

namespace tenon::core {

void* map_pages(size_t bytes) noexcept {
  void* data = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return data != MAP_FAILED ? data : nullptr;
}

void unmap_pages(void* data, size_t bytes) noexcept { ::munmap(data, bytes); }

void prefer_huge_pages([[maybe_unused]] std::byte* data, [[maybe_unused]] size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t skipped = -reinterpret_cast<uintptr_t>(data) % kHugePage;
  if (bytes >= 4 * kHugePage) ::madvise(data + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

void drop_pages(const void* data, size_t bytes) noexcept { ::madvise(const_cast<void*>(data), bytes, MADV_DONTNEED); }

}  // namespace tenon::core
