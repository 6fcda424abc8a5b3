#include "platform/file_store.hpp"

#include <map>
#include <utility>

#include "base/cancel.hpp"
#include "platform/file_calls.hpp"
#include "platform/fork.hpp"
#include "platform/pages.hpp"
#include "tenon/sdk/shape.hpp"

namespace tenon::core {
namespace {

constexpr size_t kMostInMemory = size_t{4} << 20;  // in one store, while there is another way
constexpr size_t kMostSections = 15;               // as many as one message takes to a worker

struct MappedRange {
  std::string_view bytes;
  std::optional<PlaceInFile> place;
  ForkMark origin{};  // a child may have closed the handles that it inherited
};

// By their ends, under process_mutex(). It is never destroyed, since the app may exit while models are alive.
std::map<const char*, MappedRange>& mapped_ranges() {
  static auto* const all = new std::map<const char*, MappedRange>;
  return *all;
}

const MappedRange* range_holding(const char* address) {
  const auto found = mapped_ranges().upper_bound(address);
  return found == mapped_ranges().end() || std::less<>()(address, found->second.bytes.data()) ? nullptr
                                                                                              : &found->second;
}

// Up to the end of the file, or `most` bytes.
LargeString read_up_to(const Handle& file, size_t expected, size_t most, const Path& path) {
  constexpr size_t kPieceBytes = size_t{1} << 20;
  LargeString bytes;
  bytes.reserve(expected);
  for (size_t count = 1; count != 0 && bytes.size() < most;) {
    throw_if_cancelled();
    const size_t filled = bytes.size();
    bytes.resize(filled + std::min(most - filled, expected != 0 ? kPieceBytes : kPieceBytes / 16));
    count = read_some(file, std::span(bytes).subspan(filled), path);
    bytes.resize(filled + count);
  }
  return bytes;
}

// A device such as /dev/zero never ends.
LargeString read_stream(const Handle& file, const Path& path) {
  constexpr size_t kMostBytes = size_t{1} << 30;
  LargeString bytes = read_up_to(file, 0, kMostBytes, path);
  if (bytes.size() == kMostBytes) fail(TENON_IO_ERROR, to_utf8(path), ": can't read it: it is longer than 1 GiB");
  return bytes;
}

}  // namespace

class FileStore::Mapping {
 public:
  // With `is_shared`, `section` outlives this.
  Mapping(const Handle& section, bool is_shared, uint64_t offset, size_t count, const Path& path)
      : bytes_(map_file(section, offset, count, path), count) {
    const std::lock_guard lock(process_mutex());
    mapped_ranges()[bytes_.data() + count] = {
        bytes_, is_shared ? std::optional(PlaceInFile{section.get(), offset}) : std::nullopt};
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    const std::lock_guard lock(process_mutex());
    mapped_ranges().erase(bytes_.data() + bytes_.size());
    unmap_file(bytes_);
  }

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

FileStore::FileStore() = default;
FileStore::~FileStore() = default;

std::string_view FileStore::add(LargeString bytes) {
  bytes_in_memory_ += bytes.size();
  return in_memory_.emplace_back(std::move(bytes));
}

std::string_view FileStore::add(const Path& path, FileAccess access) {
  Handle file = open_to_read(path);
  const FileStatus before = status_of(file);
  if (!before.is_file || before.bytes == 0) return add(read_stream(file, path));
  if (access == FileAccess::kMap) return map(file, before.bytes, path);
  const std::string_view bytes = copy(file, before.bytes, path);
  const FileStatus after = status_of(file);
  if (bytes.size() != before.bytes || after.bytes != before.bytes || after.written != before.written)
    fail(TENON_IO_ERROR, to_utf8(path), ": it changed while it was being read; try again when it is whole");
  return bytes;
}

// It takes `file` only where that is its own section.
std::string_view FileStore::map(Handle& file, size_t bytes, const Path& path) {
  Handle section = make_section(file, path);
  if (!section) section = std::move(file);
  const bool is_shared = sections_.size() < kMostSections;
  const Handle& kept = is_shared ? sections_.emplace_back(std::move(section)) : section;
  return mappings_.emplace_back(kept, is_shared, 0, bytes, path).bytes();
}

std::string_view FileStore::copy(Handle& file, size_t bytes, const Path& path) {
  if (bytes_in_memory_ + bytes > kMostInMemory) {
    if (Handle lock = open_against_writers(path); lock && status_of(lock).number == status_of(file).number) {
      locks_.push_back(std::move(lock));
      return map(file, bytes, path);
    }
    if (!scratch_) scratch_ = create_scratch_file();
    if (scratch_ && copy_to_scratch_file(file, bytes, scratch_, scratch_bytes_)) return map_latest_copy(bytes, path);
  }
  return add(read_up_to(file, bytes, bytes, path));
}

std::optional<std::string_view> FileStore::spill(std::string_view bytes) {
  if (!scratch_) scratch_ = create_scratch_file();
  if (!scratch_ || !write_to_scratch_file(bytes, scratch_, scratch_bytes_)) return std::nullopt;
  return map_latest_copy(bytes.size(), "a scratch file");
}

std::string_view FileStore::map_latest_copy(size_t bytes, const Path& path) {
  const uint64_t end = scratch_bytes_ + sdk::round_up<uint64_t>(bytes, kMappingAlignment);
  return mappings_.emplace_back(scratch_, true, std::exchange(scratch_bytes_, end), bytes, path).bytes();
}

void FileStore::release_pages() const {
  for (const Mapping& each : mappings_) drop_pages(each.bytes().data(), each.bytes().size());
}

SharedConstants::SharedConstants(size_t bytes) : memory_(bytes) {
  memory_.commit();
  const std::string_view all(reinterpret_cast<const char*>(data()), memory_.size());
  const std::lock_guard lock(process_mutex());
  mapped_ranges()[all.data() + all.size()] = {all, PlaceInFile{memory_.handle(), 0}};
}

SharedConstants::SharedConstants(const Handle& handle) : memory_(handle, false) {
  const std::string_view all(reinterpret_cast<const char*>(data()), memory_.size());
  const std::lock_guard lock(process_mutex());
  mapped_ranges()[all.data() + all.size()] = {all, std::nullopt};
}

SharedConstants::~SharedConstants() {
  const std::lock_guard lock(process_mutex());
  mapped_ranges().erase(reinterpret_cast<const char*>(data()) + memory_.size());
}

std::optional<PlaceInFile> find_in_mapped_files(const void* data) {
  const auto* address = static_cast<const char*>(data);
  const std::lock_guard lock(process_mutex());
  const MappedRange* range = range_holding(address);
  if (range == nullptr || !range->place || range->origin.is_inherited()) return std::nullopt;
  return PlaceInFile{range->place->file, range->place->offset + static_cast<uint64_t>(address - range->bytes.data())};
}

void release_mapped_pages(const void* data, size_t bytes) noexcept {
  // Reading one byte may have brought in a whole huge page around it.
  constexpr size_t kHugePage = size_t{2} << 20;
  const auto* address = static_cast<const char*>(data);
  const std::lock_guard lock(process_mutex());
  const MappedRange* range = range_holding(address);
  if (range == nullptr) return;
  const auto offset = static_cast<size_t>(address - range->bytes.data());
  const size_t first = offset / kHugePage * kHugePage;
  const size_t end = offset + std::min(bytes, range->bytes.size() - offset);
  drop_pages(range->bytes.data() + first, end - first);
}

}  // namespace tenon::core
