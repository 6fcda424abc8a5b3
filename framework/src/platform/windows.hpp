// What the Windows halves of this folder share.
#pragma once

#include <windows.h>

#include "platform/files.hpp"

namespace tenon::core {

inline HANDLE native(RawHandle raw) { return reinterpret_cast<HANDLE>(raw); }
inline HANDLE native(const Handle& handle) { return native(handle.get()); }
inline Handle own(HANDLE made, std::string_view action) { return {reinterpret_cast<RawHandle>(made), action}; }

Handle copy_of(HANDLE handle, bool is_inherited);
Handle make_event();

// The system's words for an error.
std::string error_text(DWORD code);
bool is_shortage(DWORD code);  // of memory or handles
[[noreturn]] void fail_to(std::string_view action, DWORD code);

// While it lives, a bad file or a missing drive gives this thread an error in place of a dialog box.
class QuietErrors {
 public:
  QuietErrors() { ::SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &before_); }
  QuietErrors(const QuietErrors&) = delete;
  QuietErrors& operator=(const QuietErrors&) = delete;
  ~QuietErrors() { ::SetThreadErrorMode(before_, nullptr); }

 private:
  DWORD before_ = 0;
};

// Absolute, and in the form that has no limit on its length if it needs that.
std::wstring system_path(const Path& path);

// Calls a function that fills a buffer and returns the length, or at least the buffer's size if that is too small.
template <class Fill>
std::wstring wide_text(const Fill& fill) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
    const size_t length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
  }
}

}  // namespace tenon::core
