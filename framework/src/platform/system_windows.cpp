#include "base/text.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"
#include "platform/windows.hpp"

namespace tenon::core {
namespace {

HMODULE module_of(const void* code, DWORD flags) {
  HMODULE module = nullptr;
  ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, static_cast<LPCWSTR>(code), &module);
  return module;
}

// The library is never unloaded, since its threads may outlive the app's last call.
[[maybe_unused]] const HMODULE kPinned =
    module_of(reinterpret_cast<const void*>(&os_name), GET_MODULE_HANDLE_EX_FLAG_PIN);

Path user_folder(const char* variable) {
  Path folder = environment_path(variable);
  return folder.is_absolute() ? folder : Path();
}

}  // namespace

Path library_folder() {
  Path folder = binary_of(reinterpret_cast<const void*>(&os_name)).parent_path();
  const bool is_installed = to_lower(to_utf8(folder.filename())) == "bin" && !is_folder(folder / "tenon");
  return is_installed ? folder.parent_path() / "lib" : folder;
}

Path binary_of(const void* code) {
  HMODULE module = module_of(code, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
  if (module == nullptr) return {};
  return real_path(wide_text([&](wchar_t* text, DWORD size) { return ::GetModuleFileNameW(module, text, size); }));
}

Path environment_path(const char* name) {
  const Path wide = path_from_utf8(name);
  return wide_text([&](wchar_t* text, DWORD size) { return ::GetEnvironmentVariableW(wide.c_str(), text, size); });
}

std::vector<Path> environment_path_list(const char* name) {
  std::vector<Path> paths;
  for (std::string part : split(to_utf8(environment_path(name)), ';')) {
    std::erase(part, '"');
    // An empty entry must not mean the working directory.
    if (!part.empty()) paths.push_back(path_from_utf8(part));
  }
  return paths;
}

Path user_config_folder() { return user_folder("APPDATA"); }
Path user_cache_folder() { return user_folder("LOCALAPPDATA"); }

std::thread start_thread(std::function<void()> body) { return std::thread(std::move(body)); }

}  // namespace tenon::core
