#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "platform/file_calls.hpp"
#include "platform/posix.hpp"

namespace tenon::core {

namespace fs = std::filesystem;

namespace {

FileStatus status_from(const struct stat& status) {
  using namespace std::chrono;
  const auto moment = [](timespec time) {
    return system_clock::time_point(
        duration_cast<system_clock::duration>(seconds(time.tv_sec) + nanoseconds(time.tv_nsec)));
  };
#if defined(__APPLE__)
  const std::pair times(status.st_mtimespec, status.st_ctimespec);
#else
  const std::pair times(status.st_mtim, status.st_ctim);
#endif
  return {S_ISREG(status.st_mode), S_ISDIR(status.st_mode), static_cast<uint64_t>(status.st_size),
          moment(times.first),     status.st_ino,           moment(times.second)};
}

}  // namespace

std::optional<FileStatus> file_status(const Path& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(status_from(status)) : std::nullopt;
}

FileStatus status_of(const Handle& file) {
  struct stat status {};
  return ::fstat(fd(file), &status) == 0 ? status_from(status) : FileStatus();
}

FolderList list_folder(const Path& folder) {
  FolderList list;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator(); entry.increment(error))
    list.entries.push_back(entry->path());
  if (error) list.problem = error.message();
  std::ranges::sort(list.entries);
  return list;
}

Path real_path(const Path& path) { return fs::weakly_canonical(path); }

void make_folders(const Path& folder, Readers readers) {
  const Path last = folder.has_filename() ? folder : folder.parent_path();
  std::error_code ignored;
  fs::create_directories(last.parent_path(), ignored);
  ::mkdir(last.c_str(), readers == Readers::kUser ? 0700 : 0777);
}

bool make_private(const Path& file) {
  struct stat status {};
  return ::stat(file.c_str(), &status) == 0 && (status.st_mode & 077) != 0 &&
         ::chmod(file.c_str(), status.st_mode & 0700) == 0;
}

void remove_file(const Path& file) noexcept { ::unlink(file.c_str()); }

void touch(const Path& file) { ::utimensat(AT_FDCWD, file.c_str(), nullptr, 0); }

}  // namespace tenon::core
