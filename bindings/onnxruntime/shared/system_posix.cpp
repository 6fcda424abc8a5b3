#include <dlfcn.h>

#include <cstdlib>

#include "shared/system.hpp"
#include "tenon/sdk/memory.hpp"
#include "tenon/tenon.h"

namespace tenon::ort {
namespace {

std::filesystem::path folder_of(const void* address) noexcept {
  Dl_info info{};
  std::error_code ignored;
  return ::dladdr(address, &info) != 0 ? std::filesystem::absolute(info.dli_fname, ignored).parent_path() : "";
}

// The loader may know them by relative paths, and the app may change its working directory, or exit while a run goes
// on.
const auto* const kFolders =
    new std::pair(folder_of(reinterpret_cast<const void*>(&own_folder)), folder_of(tenon_version()));

}  // namespace

std::filesystem::path own_folder() { return kFolders->first; }
std::filesystem::path tenon_folder() { return kFolders->second; }

// Some clients give what ONNX Runtime has allocated to free(), which works with this.
void* allocate_aligned(size_t bytes) noexcept {
  void* memory = nullptr;
  return ::posix_memalign(&memory, sdk::kAlignment, bytes) == 0 ? memory : nullptr;
}

void free_aligned(void* memory) noexcept { std::free(memory); }

}  // namespace tenon::ort
