#include <windows.h>
// These need the one above.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "system.hpp"

namespace tenon::cli {
namespace {

std::atomic<bool> is_interrupted;

BOOL WINAPI hold(DWORD /*event*/) {
  is_interrupted = true;
  return TRUE;
}

}  // namespace

std::vector<std::string> start_program(int count, char** /*words*/) {
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX);
  ::_setmode(::_fileno(stdout), _O_BINARY);
  ::_setmode(::_fileno(stderr), _O_BINARY);
  static const UINT usual = ::GetConsoleOutputCP();
  if (::SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { ::SetConsoleOutputCP(usual); });

  wchar_t** wide = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; wide != nullptr && i < count; ++i) arguments.push_back(text_of(wide[i]));
  ::LocalFree(wide);
  return arguments;
}

bool errors_go_to_terminal() {
  HANDLE errors = ::GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return ::GetConsoleMode(errors, &mode) != 0 &&
         ::SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void* find_curl_function(const char* name) {
  static const HMODULE library = [] {
    HMODULE found = nullptr;
    for (const wchar_t* file : {L"libcurl-x64.dll", L"libcurl.dll", L"libcurl-4.dll"}) {
      if (found == nullptr) found = ::LoadLibraryExW(file, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    }
    return found;
  }();
  return library != nullptr ? reinterpret_cast<void*>(::GetProcAddress(library, name)) : nullptr;
}

Uninterrupted::Uninterrupted() {
  ::SetConsoleCtrlHandler(hold, TRUE);
  resume_ = [] {
    ::SetConsoleCtrlHandler(hold, FALSE);
    if (is_interrupted) std::exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
  };
}

bool Uninterrupted::has_signal() { return is_interrupted; }

}  // namespace tenon::cli
