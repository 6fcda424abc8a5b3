#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "platform/file_calls.hpp"
#include "platform/windows.hpp"

namespace tenon::core {
namespace {

// It may be empty.
Handle open_entry(const Path& path, DWORD access) {
  HANDLE opened =
      ::CreateFileW(system_path(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return opened != INVALID_HANDLE_VALUE ? own(opened, "open a file") : Handle();
}

int64_t joined(DWORD high, DWORD low) { return static_cast<int64_t>(uint64_t{high} << 32 | low); }

std::wstring without_prefix(const std::wstring& path) {
  if (path.starts_with(LR"(\\?\UNC\)")) return L'\\' + path.substr(7);
  return path.starts_with(LR"(\\?\)") ? path.substr(4) : path;
}

}  // namespace

std::optional<FileStatus> file_status(const Path& path) {
  const Handle entry = open_entry(path, FILE_READ_ATTRIBUTES);
  return entry ? std::optional(status_of(entry)) : std::nullopt;
}

FileStatus status_of(const Handle& file) {
  using namespace std::chrono;
  using Ticks = duration<int64_t, std::ratio<1, 10'000'000>>;
  const auto moment = [](int64_t ticks) {
    constexpr seconds kFrom1601To1970{11'644'473'600};
    return system_clock::time_point(std::max(Ticks(ticks) - kFrom1601To1970, Ticks(0)));
  };
  BY_HANDLE_FILE_INFORMATION info{};
  if (::GetFileType(native(file)) != FILE_TYPE_DISK || ::GetFileInformationByHandle(native(file), &info) == 0)
    return {};
  FILE_BASIC_INFO times{};
  ::GetFileInformationByHandleEx(native(file), FileBasicInfo, &times, sizeof(times));
  const bool folder = (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return {!folder,
          folder,
          static_cast<uint64_t>(joined(info.nFileSizeHigh, info.nFileSizeLow)),
          moment(joined(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime)),
          static_cast<uint64_t>(joined(info.nFileIndexHigh, info.nFileIndexLow)),
          moment(times.ChangeTime.QuadPart)};
}

FolderList list_folder(const Path& folder) {
  const std::wstring pattern = system_path(folder / "*");
  WIN32_FIND_DATAW found{};
  HANDLE search = ::FindFirstFileW(pattern.c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return {{}, error_text(::GetLastError())};
  const std::unique_ptr<void, decltype(&::FindClose)> closer(search, &::FindClose);
  FolderList list;
  do {
    const std::wstring_view name = found.cFileName;
    if (name != L"." && name != L"..") list.entries.push_back(folder / name);
  } while (::FindNextFileW(search, &found) != 0);
  std::ranges::sort(list.entries);
  return list;
}

Path real_path(const Path& path) {
  Path full = without_prefix(system_path(path));
  const Handle entry = open_entry(full, FILE_READ_ATTRIBUTES);
  if (!entry) return full.has_relative_path() ? real_path(full.parent_path()) / full.filename() : full;
  const std::wstring real =
      wide_text([&](wchar_t* text, DWORD size) { return ::GetFinalPathNameByHandleW(native(entry), text, size, 0); });
  return real.empty() ? full : Path(without_prefix(real));
}

// Each file in it has its own list of readers, and needs no help from its folder.
void make_folders(const Path& folder, Readers /*readers*/) {
  if (!folder.has_relative_path() || is_folder(folder)) return;
  make_folders(folder.parent_path());
  ::CreateDirectoryW(system_path(folder).c_str(), nullptr);
}

// A file has no mode here.
bool make_private(const Path& /*file*/) { return false; }

void remove_file(const Path& file) noexcept {
  sdk::catch_all([&] { ::DeleteFileW(system_path(file).c_str()); }, [](tenon_status, const char*) {});
}

void touch(const Path& file) {
  FILETIME now{};
  ::GetSystemTimeAsFileTime(&now);
  if (const Handle entry = open_entry(file, FILE_WRITE_ATTRIBUTES))
    ::SetFileTime(native(entry), nullptr, nullptr, &now);
}

}  // namespace tenon::core
