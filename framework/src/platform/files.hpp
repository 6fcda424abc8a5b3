// Reading and writing whole files. Errors name the file.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "platform/handle.hpp"

namespace tenon::core {

using Path = std::filesystem::path;

Path path_from_utf8(std::string_view text);
std::string to_utf8(const Path& path);

// Copies the file, so that it is safe against another process cutting it short. Past `enough` bytes it may stop.
std::string read_file(const Path& path, size_t enough = SIZE_MAX);

// The same, a piece at a time, with no limit on its length.
void read_pieces(const Path& path, const std::function<void(std::string_view)>& take);

// The same text for the same bytes, wherever they lie and whatever their date. It detects change, not tampering.
std::string content_id(const Path& path);

// Who may read a file that Tenon writes.
enum class Readers {
  kUser,
  kAsBefore  // those of the file that it replaces, or else the system's usual ones
};

// A file that only gets its name once it is whole. Without a commit it leaves nothing behind.
class PendingFile {
 public:
  // It is made in the folder of `neighbour`, which errors name and Readers::kAsBefore refers to.
  PendingFile(Path neighbour, Readers readers);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void write(std::string_view bytes);

  // Ends the writing once the disk has it all, and says where it can be read until the commit.
  const Path& finish();

  // `path` is in the same folder.
  void commit(const Path& path);

  // Removes the pending files that killed processes have left, and nothing else.
  static void sweep(const Path& folder);

 private:
  Path neighbour_;
  Path temporary_;
  Handle file_;
};

// Afterwards `path` has either all of `parts` or its old contents.
void write_file_atomically(const Path& path, std::initializer_list<std::string_view> parts,
                           Readers readers = Readers::kAsBefore);

}  // namespace tenon::core
