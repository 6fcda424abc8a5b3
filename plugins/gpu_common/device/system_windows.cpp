#include <windows.h>
// After windows.h.
#include <cfgmgr32.h>

#include <cstdlib>
#include <cwchar>
#include <filesystem>
#include <memory>

#include "device/system.hpp"
#include "tenon/sdk/error.hpp"

extern "C" IMAGE_DOS_HEADER __ImageBase;  // the linker's name for the start of this binary

namespace tenon::gpu {
namespace {

namespace fs = std::filesystem;

constexpr const wchar_t* kDisplayAdapters = L"{4d36e968-e325-11ce-bfc1-08002be10318}";
constexpr const wchar_t* kSoftwareComponents = L"{5c4c3332-344d-483c-8739-259e934c9cc8}";
constexpr DWORD kLongestPath = 32768;

struct CloseKey {
  void operator()(HKEY key) const { ::RegCloseKey(key); }
};
using Key = std::unique_ptr<std::remove_pointer_t<HKEY>, CloseKey>;

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

// Each text ends in a NUL, and an empty one ends the list.
std::vector<std::wstring> texts_in(const std::wstring& list) {
  std::vector<std::wstring> texts;
  for (size_t at = 0; at < list.size() && list[at] != 0; at += texts.back().size() + 1) texts.emplace_back(&list[at]);
  return texts;
}

std::vector<std::wstring> present_devices(const wchar_t* device_class) {
  constexpr ULONG kFilter = 0x200 | 0x100;  // CM_GETIDLIST_FILTER_CLASS and _PRESENT, which MinGW's header lacks
  std::wstring list;
  CONFIGRET result = CR_BUFFER_SMALL;
  // The list may grow between the two calls.
  for (ULONG size = 0; result == CR_BUFFER_SMALL;) {
    if (::CM_Get_Device_ID_List_SizeW(&size, device_class, kFilter) != CR_SUCCESS) return {};
    list.assign(size, 0);
    result = ::CM_Get_Device_ID_ListW(device_class, list.data(), size, kFilter);
  }
  return result == CR_SUCCESS ? texts_in(list) : std::vector<std::wstring>();
}

std::vector<std::wstring> files_of_device(std::wstring id, const wchar_t* value) {
  DEVINST device = 0;
  HKEY opened = nullptr;
  if (::CM_Locate_DevNodeW(&device, id.data(), CM_LOCATE_DEVNODE_NORMAL) != CR_SUCCESS ||
      ::CM_Open_DevNode_Key(device, KEY_QUERY_VALUE, 0, RegDisposition_OpenExisting, &opened, CM_REGISTRY_SOFTWARE) !=
          CR_SUCCESS)
    return {};
  const Key key(opened);
  std::wstring list(kLongestPath, 0);
  DWORD bytes = kLongestPath * sizeof(wchar_t);
  const auto result =
      ::RegGetValueW(key.get(), nullptr, value, RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, nullptr, list.data(), &bytes);
  return result == ERROR_SUCCESS ? texts_in(list) : std::vector<std::wstring>();
}

// A value's name is the file, and the number 0 enables it.
std::vector<std::wstring> enabled_entries(const wchar_t* path) {
  HKEY opened = nullptr;
  if (::RegOpenKeyExW(HKEY_LOCAL_MACHINE, path, 0, KEY_QUERY_VALUE, &opened) != ERROR_SUCCESS) return {};
  const Key key(opened);
  std::vector<std::wstring> files;
  std::wstring name(kLongestPath, 0);
  for (DWORD index = 0;; ++index) {
    DWORD length = kLongestPath;
    DWORD type = 0;
    DWORD number = 0;
    DWORD bytes = sizeof(number);
    const auto result = ::RegEnumValueW(key.get(), index, name.data(), &length, nullptr, &type,
                                        reinterpret_cast<BYTE*>(&number), &bytes);
    if (result != ERROR_SUCCESS && result != ERROR_MORE_DATA) return files;
    if (result == ERROR_SUCCESS && type == REG_DWORD && number == 0 && length != 0)
      files.push_back(name.substr(0, length));
  }
}

fs::path plugin_folder() {
  std::wstring file(kLongestPath, 0);
  file.resize(::GetModuleFileNameW(reinterpret_cast<HMODULE>(&__ImageBase), file.data(), kLongestPath));
  return fs::path(file).parent_path();
}

}  // namespace

// A name with no folder is sought beside the plugin, beside the program, and in the system's folder.
void* open_library(const std::string& file, std::string& problem) {
  const fs::path path = fs::path(std::u8string(file.begin(), file.end())).make_preferred();
  const fs::path whole = path.is_absolute() ? path : plugin_folder() / path;
  HMODULE library =
      ::LoadLibraryExW(whole.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == nullptr && !path.has_parent_path())
    library = ::LoadLibraryExW(path.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (const DWORD code = ::GetLastError(); library == nullptr) problem = sdk::concat(file, ": error ", code);
  return library;
}

AnyFunction find_symbol(void* library, const char* name) {
  return reinterpret_cast<AnyFunction>(::GetProcAddress(static_cast<HMODULE>(library), name));
}

void set_variable(const char* name, const std::string& value) {
  if (::_putenv_s(name, value.c_str()) != 0) sdk::fail(TENON_FAILED, "can't set ", name);
}

std::vector<std::string> registered_drivers(const wchar_t* adapter_value, const wchar_t* khronos_key) {
  std::vector<std::string> files;
  for (const wchar_t* device_class : {kDisplayAdapters, kSoftwareComponents}) {
    for (const std::wstring& device : present_devices(device_class)) {
      for (const std::wstring& file : files_of_device(device, adapter_value)) files.push_back(to_utf8(file));
    }
  }
  for (const std::wstring& file : enabled_entries(khronos_key)) files.push_back(to_utf8(file));
  return files;
}

std::string driver_store() {
  std::wstring folder(MAX_PATH, 0);
  folder.resize(::GetSystemDirectoryW(folder.data(), MAX_PATH));
  return to_utf8(fs::path(folder) / "DriverStore" / "FileRepository");
}

}  // namespace tenon::gpu
