// What this plugin asks of the operating system.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tenon::cpu {

// NULL if there is no room.
void* map_pages(size_t bytes);
void unmap_pages(void* start, size_t bytes);
void prefer_huge_pages(void* start, size_t bytes);

// Each is 0 or less where the system doesn't tell. The cache is one core's second level.
int64_t reported_cache_bytes();
int64_t reported_memory_bytes();

}  // namespace tenon::cpu
