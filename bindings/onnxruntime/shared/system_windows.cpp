#include <malloc.h>
#include <windows.h>

#include "shared/system.hpp"
#include "tenon/sdk/memory.hpp"
#include "tenon/tenon.h"

namespace tenon::ort {
namespace {

std::filesystem::path folder_of(const void* address) {
  constexpr DWORD kLongestPath = 32768;
  HMODULE module = nullptr;
  if (::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                           static_cast<LPCWSTR>(address), &module) == 0)
    return {};
  std::wstring name(kLongestPath, L'\0');
  name.resize(::GetModuleFileNameW(module, name.data(), kLongestPath));
  return std::filesystem::path(name).parent_path();
}

}  // namespace

// Asking also pins the two, whose threads may outlive the app's FreeLibrary.
std::filesystem::path own_folder() { return folder_of(reinterpret_cast<const void*>(&own_folder)); }
std::filesystem::path tenon_folder() { return folder_of(tenon_version()); }

void* allocate_aligned(size_t bytes) noexcept { return ::_aligned_malloc(bytes, sdk::kAlignment); }
void free_aligned(void* memory) noexcept { ::_aligned_free(memory); }

}  // namespace tenon::ort
