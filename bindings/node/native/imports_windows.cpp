// On Windows an import names the file that it comes from, and Node-API's may be node.exe, electron.exe or an app's own.
// So the addon links no import library, and fills its imports from whichever program has loaded it.
#include <windows.h>

#define TENON_IMPORT(name) FARPROC __imp_##name = ::GetProcAddress(::GetModuleHandleW(nullptr), #name);

namespace {

// Node would unload the addon with a worker, while the addon's threads go on.
[[maybe_unused]] const BOOL kIsPinned = [] {
  static HMODULE own = nullptr;
  return ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                              reinterpret_cast<LPCWSTR>(&own), &own);
}();

}  // namespace

extern "C" {
#include "node_api_functions.inc"
}
