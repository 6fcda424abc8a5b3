// The calls on one file that differ between systems. `path` is the name that errors give.
#pragma once

#include <span>

#include "platform/folders.hpp"

namespace tenon::core {

Handle open_to_read(const Path& path);

// While it is open, nobody can write to the file. It is empty where the system can't promise that.
Handle open_against_writers(const Path& path);

FileStatus status_of(const Handle& file);

// 0 at the end.
size_t read_some(const Handle& file, std::span<char> bytes, const Path& path);

// What this process and others map a file from. It may be empty where the file's own handle serves.
Handle make_section(const Handle& file, const Path& path);

// `offset` is a multiple of kMappingAlignment.
inline constexpr uint64_t kMappingAlignment = 64 << 10;
const char* map_file(const Handle& section, uint64_t offset, size_t bytes, const Path& path);
void unmap_file(std::string_view bytes);

// A file with no name on the system's disk, which goes when it is closed and unmapped. It may be empty.
Handle create_scratch_file();

// Writes the first `bytes` of `from` at `offset` in a scratch file. False if it can't, or would leave the disk nearly
// full. Where the file system can, the two share their blocks.
bool copy_to_scratch_file(const Handle& from, uint64_t bytes, const Handle& scratch, uint64_t offset);

// The same for bytes in memory.
bool write_to_scratch_file(std::string_view bytes, const Handle& scratch, uint64_t offset);

// Fails if `temporary` exists.
Handle create_file(const Path& temporary, const Path& path, Readers readers);
size_t write_some(const Handle& file, std::string_view bytes, const Path& path);
void flush_file(const Handle& file, const Path& path);
void close_and_rename(Handle file, const Path& temporary, const Path& path);

// Sixteen hexadecimal digits. A process's number would not do, since each sandbox counts from 1.
std::string random_name();

}  // namespace tenon::core
