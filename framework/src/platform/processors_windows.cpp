#include <algorithm>
#include <bit>
#include <vector>

#include "platform/processors.hpp"
#include "platform/windows.hpp"

namespace tenon::core {
namespace {

// Within this process's group of at most 64.
DWORD_PTR allowed_processors() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  ::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &all);
  return allowed != 0 ? allowed : all != 0 ? all : ~DWORD_PTR{0};
}

}  // namespace

size_t available_processors() { return static_cast<size_t>(std::popcount(allowed_processors())); }

size_t usual_thread_count() {
  DWORD bytes = 0;
  ::GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  if (::GetLogicalProcessorInformation(parts.data(), &bytes) == 0) return available_processors();
  const auto cores = std::ranges::count_if(parts, [allowed = allowed_processors()](const auto& part) {
    return part.Relationship == RelationProcessorCore && (part.ProcessorMask & allowed) != 0;
  });
  return std::max<size_t>(static_cast<size_t>(cores), 1);
}

}  // namespace tenon::core
