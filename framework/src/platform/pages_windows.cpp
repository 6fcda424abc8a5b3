#include "platform/pages.hpp"
#include "platform/windows.hpp"

namespace tenon::core {

// Large pages need a privilege that apps don't have.
void prefer_huge_pages(std::byte* /*data*/, size_t /*bytes*/) {}

// For pages that aren't locked, this call takes them out of the working set.
void drop_pages(const void* data, size_t bytes) noexcept { ::VirtualUnlock(const_cast<void*>(data), bytes); }

}  // namespace tenon::core
