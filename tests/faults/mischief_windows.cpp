#include <windows.h>

#include "mischief.hpp"

extern "C" IMAGE_DOS_HEADER __ImageBase;

namespace tenon::mischief {

std::filesystem::path own_file() {
  std::wstring name(4096, L'\0');
  return name.substr(0, ::GetModuleFileNameW(reinterpret_cast<HMODULE>(&__ImageBase), name.data(), 4096));
}

decltype(&tenon_plugin_entry) entry_of(const std::filesystem::path& plugin) {
  const FARPROC entry =
      ::GetProcAddress(::LoadLibraryW(std::filesystem::absolute(plugin).c_str()), "tenon_plugin_entry");
  return reinterpret_cast<decltype(&tenon_plugin_entry)>(reinterpret_cast<void (*)()>(entry));
}

void crash() {
  static volatile int* volatile nowhere = nullptr;
  *nowhere = 1;
}

void leak_a_handle() { ::CreateEventW(nullptr, FALSE, FALSE, nullptr); }

void garble(std::string_view text) {
  for (intptr_t each = 4; each < 1024; each += 4) {
    auto* const handle = reinterpret_cast<HANDLE>(each);
    DWORD kind = 0;
    if (::GetNamedPipeInfo(handle, &kind, nullptr, nullptr, nullptr) == 0 || (kind & PIPE_TYPE_MESSAGE) == 0) continue;
    ::WriteFile(handle, text.data(), static_cast<DWORD>(text.size()), nullptr, new OVERLAPPED{});
  }
}

}  // namespace tenon::mischief
