#include <sys/mman.h>
#include <unistd.h>

#include "system.hpp"

namespace tenon::cpu {

void* map_pages(size_t bytes) {
  void* start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start != MAP_FAILED ? start : nullptr;
}

void unmap_pages(void* start, size_t bytes) { ::munmap(start, bytes); }

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#if defined(MADV_HUGEPAGE)
  ::madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

int64_t reported_cache_bytes() {
#if defined(_SC_LEVEL2_CACHE_SIZE)
  return ::sysconf(_SC_LEVEL2_CACHE_SIZE);
#else
  return 0;
#endif
}

int64_t reported_memory_bytes() { return ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE); }

}  // namespace tenon::cpu
