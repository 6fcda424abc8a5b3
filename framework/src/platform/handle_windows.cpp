#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/windows.hpp"

namespace tenon::core {

std::string error_text(DWORD code) {
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return "No such file or directory";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return "It is locked by a program that is using it";
    default: break;
  }
  std::array<wchar_t, 512> words{};
  ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, nullptr,
                   code, 0, words.data(), static_cast<DWORD>(words.size()), nullptr);
  std::string text = to_utf8(words.data());
  return concat(text.erase(text.find_last_not_of(". \r\n") + 1), " (error ", code, ")");
}

bool is_shortage(DWORD code) {
  return code == ERROR_NOT_ENOUGH_MEMORY || code == ERROR_OUTOFMEMORY || code == ERROR_COMMITMENT_LIMIT ||
         code == ERROR_NO_SYSTEM_RESOURCES || code == ERROR_TOO_MANY_OPEN_FILES;
}

void fail_to(std::string_view action, DWORD code) {
  fail(is_shortage(code) ? TENON_OUT_OF_MEMORY : TENON_IO_ERROR, "can't ", action, ": ", error_text(code));
}

// Some calls fail with 0, and others with -1.
Handle::Handle(RawHandle raw, std::string_view action) : raw_(raw) {
  if (raw == 0 || raw == -1) fail_to(action, ::GetLastError());
}

Handle::~Handle() {
  if (raw_ != -1) ::CloseHandle(native(raw_));
}

Handle copy_of(HANDLE handle, bool is_inherited) {
  HANDLE copy = nullptr;
  ::DuplicateHandle(::GetCurrentProcess(), handle, ::GetCurrentProcess(), &copy, 0, is_inherited ? TRUE : FALSE,
                    DUPLICATE_SAME_ACCESS);
  return own(copy, "copy a handle");
}

Handle make_event() { return own(::CreateEventW(nullptr, TRUE, FALSE, nullptr), "make an event"); }

PollableSignal::PollableSignal() : read_(make_event()) {}

void PollableSignal::set(bool on) {
  if (on != on_ && (on ? ::SetEvent : ::ResetEvent)(native(read_)) != 0) on_ = on;
}

}  // namespace tenon::core
