#include <windows.h>
// This needs the one above.
#include <sddl.h>

#include <array>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/file_calls.hpp"
#include "platform/folders.hpp"
#include "platform/windows.hpp"

namespace tenon::core {
namespace {

[[noreturn]] void fail_on(const Path& path, std::string_view action, DWORD code) {
  const bool is_missing = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND;
  const tenon_status other = is_shortage(code) ? TENON_OUT_OF_MEMORY : TENON_IO_ERROR;
  fail(is_missing ? TENON_NOT_FOUND : other, to_utf8(path), ": can't ", action, ": ",
       code == ERROR_ACCESS_DENIED && is_folder(path) ? "Is a directory" : error_text(code));
}

// Others may replace or remove the file meanwhile, as they may elsewhere.
Handle open_file(const Path& file, DWORD access, DWORD creation, const Path& path, std::string_view action,
                 SECURITY_ATTRIBUTES* security = nullptr) {
  const std::wstring name = system_path(file);
  HANDLE opened = ::CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, security,
                                creation, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (opened == INVALID_HANDLE_VALUE) fail_on(path, action, ::GetLastError());
  return own(opened, action);
}

// A file's security descriptor, with its list of readers. It is empty if there is none.
std::string readers_of(const Path& file) {
  const std::wstring name = system_path(file);
  DWORD bytes = 0;
  ::GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &bytes);
  std::string descriptor(bytes, '\0');
  return ::GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION, descriptor.data(), bytes, &bytes) != 0 ? descriptor
                                                                                                            : "";
}

// The same, for this user and the system, with nothing inherited from the folder.
std::string user_alone() {
  constexpr std::string_view kAction = "make a file private";
  HANDLE token = nullptr;
  ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &token);
  const Handle owned = own(token, kAction);
  struct {
    TOKEN_USER user;
    std::array<char, SECURITY_MAX_SID_SIZE> id;
  } answer{};
  DWORD bytes = 0;
  wchar_t* id = nullptr;
  if (::GetTokenInformation(token, TokenUser, &answer, sizeof(answer), &bytes) == 0 ||
      ::ConvertSidToStringSidW(answer.user.User.Sid, &id) == 0)
    fail_to(kAction, ::GetLastError());
  const std::unique_ptr<void, decltype(&::LocalFree)> id_owner(id, &::LocalFree);
  const std::wstring list = std::wstring(L"D:P(A;;FA;;;SY)(A;;FA;;;") + id + L')';
  void* made = nullptr;
  if (::ConvertStringSecurityDescriptorToSecurityDescriptorW(list.c_str(), SDDL_REVISION_1, &made, &bytes) == 0)
    fail_to(kAction, ::GetLastError());
  const std::unique_ptr<void, decltype(&::LocalFree)> made_owner(made, &::LocalFree);
  return {static_cast<const char*>(made), bytes};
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

Handle open_against_writers(const Path& path) {
  HANDLE opened = ::CreateFileW(system_path(path).c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                                OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  return opened != INVALID_HANDLE_VALUE ? own(opened, "open a file") : Handle();
}

size_t read_some(const Handle& file, std::span<char> bytes, const Path& path) {
  DWORD count = 0;
  if (::ReadFile(native(file), bytes.data(), piece_of(bytes.size()), &count, nullptr) == 0 &&
      ::GetLastError() != ERROR_BROKEN_PIPE) {
    fail_on(path, "read it", ::GetLastError());
  }
  return count;
}

Handle make_section(const Handle& file, const Path& path) {
  HANDLE made = ::CreateFileMappingW(native(file), nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (made == nullptr) fail_on(path, "map it", ::GetLastError());
  return own(made, "map a file");
}

const char* map_file(const Handle& section, uint64_t offset, size_t bytes, const Path& path) {
  const void* start = ::MapViewOfFile(native(section), FILE_MAP_READ, static_cast<DWORD>(offset >> 32),
                                      static_cast<DWORD>(offset), bytes);
  if (start == nullptr) fail_on(path, "map it", ::GetLastError());
  return static_cast<const char*>(start);
}

void unmap_file(std::string_view bytes) { ::UnmapViewOfFile(bytes.data()); }

// A file that can be held against writers needs no copy on the disk.
Handle create_scratch_file() { return {}; }
bool copy_to_scratch_file(const Handle& /*from*/, uint64_t /*bytes*/, const Handle& /*scratch*/, uint64_t /*offset*/) {
  return false;
}
bool write_to_scratch_file(std::string_view /*bytes*/, const Handle& /*scratch*/, uint64_t /*offset*/) { return false; }

Handle create_file(const Path& temporary, const Path& path, Readers readers) {
  std::string descriptor = readers == Readers::kUser ? user_alone() : readers_of(path);
  SECURITY_ATTRIBUTES security{sizeof(security), descriptor.empty() ? nullptr : descriptor.data(), FALSE};
  return open_file(temporary, GENERIC_WRITE, CREATE_NEW, path, "write it", &security);
}

size_t write_some(const Handle& file, std::string_view bytes, const Path& path) {
  DWORD count = 0;
  if (::WriteFile(native(file), bytes.data(), piece_of(bytes.size()), &count, nullptr) == 0)
    fail_on(path, "write it", ::GetLastError());
  return count;
}

void flush_file(const Handle& file, const Path& path) {
  if (::FlushFileBuffers(native(file)) == 0 && ::GetLastError() == ERROR_DISK_FULL)
    fail_on(path, "write it", ERROR_DISK_FULL);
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

}  // namespace tenon::core
