// Reading and writing whole files. Errors name the file.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "platform/handle.hpp"

namespace tenon::core {

using Path = std::filesystem::path;

Path path_from_utf8(std::string_view text);
std::string to_utf8(const Path& path);

// A file's bytes, read-only. A regular file is mapped; a pipe is read.
class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

  // Stops counting the pages against this process. They come back when they are next read.
  void release_pages() const;

 private:
  std::string_view bytes_;
  std::string copy_;
  Handle mapped_;
};

// Where some memory lies in a MappedFile, so that a worker can map it too. It holds while that file lives.
struct PlaceInFile {
  RawHandle file;
  uint64_t offset;
};
std::optional<PlaceInFile> find_in_mapped_files(const void* data);

// As MappedFile::release_pages, for about this range. Memory that is in no MappedFile is left alone.
void release_mapped_pages(const void* data, size_t bytes) noexcept;

// Copies the file, so that it is safe against another process cutting it short. Past `enough` bytes it may stop.
std::string read_file(const Path& path, size_t enough = SIZE_MAX);

// A file that only gets its name once it is whole. Without a commit it leaves nothing behind.
class PendingFile {
 public:
  // It is made in the folder of `neighbour`, which errors name.
  explicit PendingFile(Path neighbour);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void write(std::string_view bytes);

  // `path` is in the same folder.
  void commit(const Path& path);

 private:
  Path neighbour_;
  Path temporary_;
  Handle file_;
};

// Afterwards `path` has either all of `parts` or its old contents.
void write_file_atomically(const Path& path, std::initializer_list<std::string_view> parts);

}  // namespace tenon::core
