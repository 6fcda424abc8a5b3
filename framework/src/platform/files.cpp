#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "platform/file_calls.hpp"
#include "platform/folders.hpp"
#include "platform/pages.hpp"

namespace tenon::core {
namespace {

std::string read_all(const Handle& file, const Path& path, size_t enough = SIZE_MAX) {
  // A device such as /dev/zero never ends.
  constexpr size_t kMostBytes = size_t{1} << 30;
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (bytes.size() <= kMostBytes) {
    const size_t count = read_some(file, chunk, path);
    if (count == 0 || bytes.size() >= enough) return bytes;
    bytes.append(chunk.data(), count);
  }
  fail(TENON_IO_ERROR, to_utf8(path), ": can't read it: it is longer than 1 GiB");
}

struct Mapping {
  const char* start;
  size_t size;
  RawHandle file;
};

// It is never destroyed, since the app may exit while models are alive.
struct Mappings {
  std::mutex mutex;
  std::map<const char*, Mapping> by_end;

  // The caller holds the mutex.
  const Mapping* holding(const char* address) const {
    const auto found = by_end.upper_bound(address);
    return found == by_end.end() || std::less<>()(address, found->second.start) ? nullptr : &found->second;
  }
};

Mappings& mappings() {
  static auto* const all = new Mappings;
  return *all;
}

}  // namespace

MappedFile::MappedFile(const Path& path) {
  const Handle file = open_to_read(path);
  std::optional<FileView> view = map_file(file, path);
  if (!view) {
    copy_ = read_all(file, path);
    bytes_ = copy_;
    return;
  }
  bytes_ = view->bytes;
  mapped_ = std::move(view->handle);
  const std::lock_guard lock(mappings().mutex);
  mappings().by_end[bytes_.data() + bytes_.size()] = {bytes_.data(), bytes_.size(), mapped_.get()};
}

MappedFile::~MappedFile() {
  if (!mapped_) return;
  const std::lock_guard lock(mappings().mutex);
  mappings().by_end.erase(bytes_.data() + bytes_.size());
  unmap_file(bytes_);
}

void MappedFile::release_pages() const {
  if (mapped_) drop_pages(bytes_.data(), bytes_.size());
}

std::optional<PlaceInFile> find_in_mapped_files(const void* data) {
  const auto* address = static_cast<const char*>(data);
  const std::lock_guard lock(mappings().mutex);
  const Mapping* mapping = mappings().holding(address);
  if (mapping == nullptr) return std::nullopt;
  return PlaceInFile{mapping->file, static_cast<uint64_t>(address - mapping->start)};
}

void release_mapped_pages(const void* data, size_t bytes) noexcept {
  // Reading one byte may have brought in a whole huge page around it.
  constexpr size_t kHugePage = size_t{2} << 20;
  const auto* address = static_cast<const char*>(data);
  const std::lock_guard lock(mappings().mutex);
  const Mapping* mapping = mappings().holding(address);
  if (mapping == nullptr) return;
  const auto offset = static_cast<size_t>(address - mapping->start);
  const size_t first = offset / kHugePage * kHugePage;
  const size_t end = offset + std::min(bytes, mapping->size - offset);
  drop_pages(mapping->start + first, end - first);
}

std::string read_file(const Path& path, size_t enough) { return read_all(open_to_read(path), path, enough); }

PendingFile::PendingFile(Path neighbour) : neighbour_(std::move(neighbour)) {
  static std::atomic<uint64_t> serial;
  temporary_ = neighbour_.parent_path() / concat(".tenon-", process_number(), "-", ++serial, ".tmp");
  file_ = create_file(temporary_, neighbour_);
}

PendingFile::~PendingFile() {
  file_ = {};
  if (!temporary_.empty()) remove_file(temporary_);
}

void PendingFile::write(std::string_view bytes) {
  while (!bytes.empty()) bytes.remove_prefix(write_some(file_, bytes, neighbour_));
}

void PendingFile::commit(const Path& path) {
  close_and_rename(std::move(file_), temporary_, path);
  temporary_.clear();
}

void write_file_atomically(const Path& path, std::initializer_list<std::string_view> parts) {
  PendingFile file(path);
  for (const std::string_view part : parts) file.write(part);
  file.commit(path);
}

}  // namespace tenon::core
