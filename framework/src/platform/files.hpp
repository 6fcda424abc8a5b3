// Reading and writing whole files. Errors name the file.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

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
  void* mapping_ = nullptr;
  std::string copy_;
};

// Copies the file, so that it is safe against another process cutting it short.
std::string read_file(const Path& path);

// Afterwards `path` has either all of `parts` or its old contents.
void write_file_atomically(const Path& path, std::initializer_list<std::string_view> parts);

}  // namespace tenon::core
