#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/file_calls.hpp"
#include "platform/folders.hpp"
#include "platform/windows.hpp"

namespace tenon::core {
namespace {

[[noreturn]] void fail_on(const Path& path, std::string_view action, DWORD code) {
  const bool is_missing = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND;
  fail(is_missing ? TENON_NOT_FOUND : TENON_IO_ERROR, to_utf8(path), ": can't ", action, ": ",
       code == ERROR_ACCESS_DENIED && is_folder(path) ? "Is a directory" : error_text(code));
}

// Others may replace or remove the file meanwhile, as they may elsewhere.
Handle open_file(const Path& file, DWORD access, DWORD creation, const Path& path, std::string_view action) {
  const std::wstring name = system_path(file);
  HANDLE opened = ::CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                creation, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (opened == INVALID_HANDLE_VALUE) fail_on(path, action, ::GetLastError());
  return own(opened, action);
}

DWORD piece_of(size_t bytes) { return static_cast<DWORD>(std::min(bytes, size_t{1} << 24)); }

}  // namespace

Path path_from_utf8(std::string_view text) {
  const auto size = static_cast<int>(std::min<size_t>(text.size(), INT_MAX));
  std::wstring wide(static_cast<size_t>(size), L'\0');
  const int length = ::MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(), size, wide.data(), size);
  if (length == 0 && size != 0) invalid("the path ", quote(to_valid_utf8(text)), " is not valid UTF-8");
  return wide.substr(0, static_cast<size_t>(length));
}

std::string to_utf8(const Path& path) {
  const std::wstring& wide = path.native();
  std::string text(3 * wide.size(), '\0');
  text.resize(static_cast<size_t>(::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                                        text.data(), static_cast<int>(text.size()), nullptr, nullptr)));
  return text;
}

std::wstring system_path(const Path& path) {
  constexpr size_t kLongestFolder = MAX_PATH - 13;
  std::wstring full =
      wide_text([&](wchar_t* text, DWORD size) { return ::GetFullPathNameW(path.c_str(), size, text, nullptr); });
  if (full.size() <= kLongestFolder || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

Handle open_to_read(const Path& path) { return open_file(path, GENERIC_READ, OPEN_EXISTING, path, "open it"); }

size_t read_some(const Handle& file, std::span<char> bytes, const Path& path) {
  DWORD count = 0;
  if (::ReadFile(native(file), bytes.data(), piece_of(bytes.size()), &count, nullptr) == 0 &&
      ::GetLastError() != ERROR_BROKEN_PIPE) {
    fail_on(path, "read it", ::GetLastError());
  }
  return count;
}

std::optional<FileView> map_file(const Handle& file, const Path& path) {
  LARGE_INTEGER size{};
  if (::GetFileType(native(file)) != FILE_TYPE_DISK || ::GetFileSizeEx(native(file), &size) == 0 || size.QuadPart == 0)
    return std::nullopt;
  HANDLE made = ::CreateFileMappingW(native(file), nullptr, PAGE_READONLY, static_cast<DWORD>(size.HighPart),
                                     size.LowPart, nullptr);
  if (made == nullptr) fail_on(path, "map it", ::GetLastError());
  Handle section = own(made, "map a file");
  const void* start = ::MapViewOfFile(made, FILE_MAP_READ, 0, 0, 0);
  if (start == nullptr) fail_on(path, "map it", ::GetLastError());
  return FileView{{static_cast<const char*>(start), static_cast<size_t>(size.QuadPart)}, std::move(section)};
}

void unmap_file(std::string_view bytes) { ::UnmapViewOfFile(bytes.data()); }

Handle create_file(const Path& temporary, const Path& path) {
  return open_file(temporary, GENERIC_WRITE, CREATE_ALWAYS, path, "write it");
}

size_t write_some(const Handle& file, std::string_view bytes, const Path& path) {
  DWORD count = 0;
  if (::WriteFile(native(file), bytes.data(), piece_of(bytes.size()), &count, nullptr) == 0)
    fail_on(path, "write it", ::GetLastError());
  return count;
}

// A reader or a virus scanner may hold either file for a moment.
void close_and_rename(Handle file, const Path& temporary, const Path& path) {
  constexpr DWORD kLongestWaitMs = 64;
  file = {};
  const std::wstring from = system_path(temporary);
  const std::wstring to = system_path(path);
  for (DWORD wait_ms = 1; ::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) == 0; wait_ms *= 2) {
    const DWORD code = ::GetLastError();
    if (wait_ms > kLongestWaitMs || (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION))
      fail_on(path, "write it", code);
    ::Sleep(wait_ms);
  }
}

int64_t process_number() { return ::GetCurrentProcessId(); }

}  // namespace tenon::core
