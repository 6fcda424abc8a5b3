// The calls on one file that differ between systems. `path` is the name that errors give.
#pragma once

#include <span>

#include "platform/files.hpp"

namespace tenon::core {

Handle open_to_read(const Path& path);

// 0 at the end.
size_t read_some(const Handle& file, std::span<char> bytes, const Path& path);

struct FileView {
  std::string_view bytes;
  Handle handle;  // from which another process can map the same bytes
};

// Nothing for an empty file, or for one that can only be read, such as a pipe.
std::optional<FileView> map_file(const Handle& file, const Path& path);
void unmap_file(std::string_view bytes);

Handle create_file(const Path& temporary, const Path& path);
size_t write_some(const Handle& file, std::string_view bytes, const Path& path);
void close_and_rename(Handle file, const Path& temporary, const Path& path);

int64_t process_number();

}  // namespace tenon::core
