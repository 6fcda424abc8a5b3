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

  // No program can set these two, as packagers do `written`.
  uint64_t number = 0;  // within its file system
  std::chrono::system_clock::time_point changed;
};

// It follows links. It gives nothing for what is missing or forbidden.
std::optional<FileStatus> file_status(const Path& path);

inline bool is_folder(const Path& path) { return file_status(path).value_or(FileStatus()).is_folder; }

// Changes when the file or the folder does. It is empty for one that is missing.
std::string file_stamp(const Path& path);

struct FolderList {
  std::vector<Path> entries;  // sorted
  std::string problem;        // why there may be more
};
FolderList list_folder(const Path& folder);

// Absolute, and without links as far as it exists.
Path real_path(const Path& path);

// With Readers::kUser, nobody else may enter the last folder, if this call makes it.
void make_folders(const Path& folder, Readers readers = Readers::kAsBefore);

// Takes away what a file's mode lets other users do. Returns whether there was anything to take.
bool make_private(const Path& file);

void remove_file(const Path& file) noexcept;

// For telling Tenon's own files from the user's, and those that are left over from those that are being written.
bool has_hexadecimal_name(const Path& file, std::string_view prefix, size_t digits, std::string_view suffix);
bool is_a_day_old(const Path& file);

// Makes now the time at which it was written.
void touch(const Path& file);

}  // namespace tenon::core
