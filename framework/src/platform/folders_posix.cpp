#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "platform/folders.hpp"

namespace tenon::core {

namespace fs = std::filesystem;

std::optional<FileStatus> file_status(const Path& path) {
  using namespace std::chrono;
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
#if defined(__APPLE__)
  const timespec time = status.st_mtimespec;
#else
  const timespec time = status.st_mtim;
#endif
  const auto written = duration_cast<system_clock::duration>(seconds(time.tv_sec) + nanoseconds(time.tv_nsec));
  return FileStatus{S_ISREG(status.st_mode), S_ISDIR(status.st_mode), static_cast<uint64_t>(status.st_size),
                    system_clock::time_point(written)};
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

void make_folders(const Path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
}

void remove_file(const Path& file) noexcept { ::unlink(file.c_str()); }

void remove_tree(const Path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

void touch(const Path& file) { ::utimensat(AT_FDCWD, file.c_str(), nullptr, 0); }

}  // namespace tenon::core
