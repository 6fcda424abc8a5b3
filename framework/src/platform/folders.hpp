// Files by their names. Unlike std::filesystem, these take long paths on Windows. What can't be changed is left alone.
#pragma once

#include <chrono>
#include <vector>

#include "platform/files.hpp"

namespace tenon::core {

struct FileStatus {
  bool is_file = false;  // a regular one
  bool is_folder = false;
  uint64_t bytes = 0;
  std::chrono::system_clock::time_point written;
};

// It follows links. It gives nothing for what is missing or forbidden.
std::optional<FileStatus> file_status(const Path& path);

inline bool is_folder(const Path& path) { return file_status(path).value_or(FileStatus()).is_folder; }

// Changes when the file or the folder does. It is empty for one that is missing.
inline std::string file_stamp(const Path& path) {
  const std::optional<FileStatus> status = file_status(path);
  return status ? std::to_string(status->bytes) + ' ' + std::to_string(status->written.time_since_epoch().count()) : "";
}

struct FolderList {
  std::vector<Path> entries;  // sorted
  std::string problem;        // why there may be more
};
FolderList list_folder(const Path& folder);

// Absolute, and without links as far as it exists.
Path real_path(const Path& path);

void make_folders(const Path& folder);
void remove_file(const Path& file) noexcept;
void remove_tree(const Path& folder);

// Makes now the time at which it was written.
void touch(const Path& file);

}  // namespace tenon::core
