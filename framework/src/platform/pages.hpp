// Memory straight from the system, and hints to it.
#pragma once

#include <cstddef>

namespace tenon::core {

// NULL if there is none.
void* map_pages(size_t bytes) noexcept;
void unmap_pages(void* data, size_t bytes) noexcept;

// For a large block that is about to be filled. Huge pages take far less time to touch first, and to free.
void prefer_huge_pages(std::byte* data, size_t bytes);

// Stops counting the pages of a mapped file against this process. They come back when they are next read.
void drop_pages(const void* data, size_t bytes) noexcept;

}  // namespace tenon::core
