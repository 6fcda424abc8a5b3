#include <windows.h>

#include <vector>

#include "system.hpp"

namespace tenon::cpu {

void* map_pages(size_t bytes) { return ::VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE); }

void unmap_pages(void* start, size_t /*bytes*/) { ::VirtualFree(start, 0, MEM_RELEASE); }

// Large pages need a privilege that apps don't have.
void prefer_huge_pages(void* /*start*/, size_t /*bytes*/) {}

int64_t reported_cache_bytes() {
  DWORD bytes = 0;
  ::GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  if (::GetLogicalProcessorInformation(parts.data(), &bytes) == 0) return 0;
  for (const SYSTEM_LOGICAL_PROCESSOR_INFORMATION& part : parts) {
    if (part.Relationship == RelationCache && part.Cache.Level == 2) return part.Cache.Size;
  }
  return 0;
}

int64_t reported_memory_bytes() {
  MEMORYSTATUSEX status{sizeof(MEMORYSTATUSEX)};
  ::GlobalMemoryStatusEx(&status);
  return static_cast<int64_t>(status.ullTotalPhys);
}

}  // namespace tenon::cpu
