#include "platform/pages.hpp"
#include "platform/windows.hpp"

namespace tenon::core {

void* map_pages(size_t bytes) noexcept {
  return ::VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* data, size_t /*bytes*/) noexcept { ::VirtualFree(data, 0, MEM_RELEASE); }

// Large pages need a privilege that apps don't have.
void prefer_huge_pages(std::byte* /*data*/, size_t /*bytes*/) {}

// For pages that aren't locked, this call takes them out of the working set.
void drop_pages(const void* data, size_t bytes) noexcept { ::VirtualUnlock(const_cast<void*>(data), bytes); }

}  // namespace tenon::core
