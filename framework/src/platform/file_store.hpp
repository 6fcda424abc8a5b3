// Holds the bytes of any number of files, read-only, with a few descriptors. Errors name the file.
#pragma once

#include <list>

#include "platform/blocks.hpp"
#include "platform/files.hpp"
#include "platform/shared_memory.hpp"

namespace tenon::core {

enum class FileAccess {
  // The bytes stay as they were, whatever happens to the file. Those of a small file are in memory. A large one is
  // mapped, so that the system can drop its pages: from a copy with no name, or on Windows held against writers.
  kCopy,

  // The file itself is mapped. Writing to it changes the bytes, and cutting it short raises a signal.
  kMap
};

class FileStore {
 public:
  FileStore();
  FileStore(const FileStore&) = delete;
  FileStore& operator=(const FileStore&) = delete;
  ~FileStore();

  // Each result lasts as long as the store.
  std::string_view add(const Path& path, FileAccess access);
  std::string_view add(LargeString bytes);

  // A mapped copy in a file with no name. Nothing where the system has no such file, or no room for it.
  std::optional<std::string_view> spill(std::string_view bytes);

  // Stops counting the mapped pages against this process. They come back when they are next read.
  void release_pages() const;

 private:
  class Mapping;

  std::string_view map(Handle& file, size_t bytes, const Path& path);
  std::string_view map_latest_copy(size_t bytes, const Path& path);
  std::string_view copy(Handle& file, size_t bytes, const Path& path);

  std::list<LargeString> in_memory_;
  size_t bytes_in_memory_ = 0;
  std::list<Handle> sections_;  // that workers map
  std::list<Handle> locks_;
  Handle scratch_;  // has all the copies
  uint64_t scratch_bytes_ = 0;
  std::list<Mapping> mappings_;
};

// Shared memory that counts as a mapped file for the two functions below.
class SharedConstants {
 public:
  explicit SharedConstants(size_t bytes);
  explicit SharedConstants(const Handle& handle);  // another process's, to read
  SharedConstants(const SharedConstants&) = delete;
  SharedConstants& operator=(const SharedConstants&) = delete;
  ~SharedConstants();

  std::byte* data() const { return memory_.data(); }

 private:
  SharedMemory memory_;
};

// Where some memory lies in a store's mapped file, so that a worker can map it too. It holds while that store lives.
struct PlaceInFile {
  RawHandle file;
  uint64_t offset;
};
std::optional<PlaceInFile> find_in_mapped_files(const void* data);

// As FileStore::release_pages, for about this range. Memory that is in no mapped file is left alone.
void release_mapped_pages(const void* data, size_t bytes) noexcept;

}  // namespace tenon::core
