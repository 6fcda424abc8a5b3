#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "platform/files.hpp"

namespace tenon::core {
namespace {

[[noreturn]] void fail_with_errno(const Path& path, std::string_view action) {
  const int code = errno;
  fail(code == ENOENT ? TENON_NOT_FOUND : TENON_IO_ERROR, to_utf8(path), ": can't ", action, ": ",
       std::generic_category().message(code));
}

class Descriptor {
 public:
  explicit Descriptor(const Path& path) : fd_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (fd_ >= 0) ::close(fd_);
  }

  int get() const { return fd_; }

 private:
  int fd_;
};

std::string read_all(const Descriptor& file, const Path& path, size_t enough = SIZE_MAX) {
  // A device such as /dev/zero never ends.
  constexpr size_t kMostBytes = size_t{1} << 30;
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (bytes.size() <= kMostBytes) {
    const ssize_t count = ::read(file.get(), chunk.data(), chunk.size());
    if (count == 0 || bytes.size() >= enough) return bytes;
    if (count < 0 && errno != EINTR) fail_with_errno(path, "read it");
    if (count > 0) bytes.append(chunk.data(), static_cast<size_t>(count));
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

Path path_from_utf8(std::string_view text) { return text; }
std::string to_utf8(const Path& path) { return path.native(); }

MappedFile::MappedFile(const Path& path) {
  const Descriptor file(path);
  struct stat status {};
  if (file.get() < 0 || ::fstat(file.get(), &status) != 0) fail_with_errno(path, "open it");
  if (!S_ISREG(status.st_mode) || status.st_size == 0) {
    copy_ = read_all(file, path);
    bytes_ = copy_;
    return;
  }
  const auto size = static_cast<size_t>(status.st_size);
  file_ = Handle(::fcntl(file.get(), F_DUPFD_CLOEXEC, 0), "keep a file open");
  mapping_ = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (mapping_ == MAP_FAILED) fail_with_errno(path, "map it");
  bytes_ = {static_cast<const char*>(mapping_), size};
  const std::lock_guard lock(mappings().mutex);
  mappings().by_end[bytes_.data() + size] = {bytes_.data(), size, file_.get()};
}

MappedFile::~MappedFile() {
  if (mapping_ == nullptr) return;
  const std::lock_guard lock(mappings().mutex);
  mappings().by_end.erase(bytes_.data() + bytes_.size());
  ::munmap(mapping_, bytes_.size());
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
  ::madvise(const_cast<char*>(mapping->start) + first, end - first, MADV_DONTNEED);
}

std::string file_stamp(const Path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return "";
  std::error_code gone;
  return concat(status.st_size, ' ', std::filesystem::last_write_time(path, gone).time_since_epoch().count());
}

void MappedFile::release_pages() const {
  if (mapping_ != nullptr) ::madvise(mapping_, bytes_.size(), MADV_DONTNEED);
}

std::string read_file(const Path& path, size_t enough) {
  const Descriptor file(path);
  if (file.get() < 0) fail_with_errno(path, "open it");
  return read_all(file, path, enough);
}

PendingFile::PendingFile(Path near) : near_(std::move(near)) {
  static std::atomic<uint64_t> serial;
  temporary_ = near_.parent_path() / concat(".tenon-", ::getpid(), "-", ++serial, ".tmp");
  file_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (file_ < 0) fail_with_errno(near_, "write it");
}

PendingFile::~PendingFile() {
  if (file_ >= 0) ::close(static_cast<int>(file_));
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void PendingFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(static_cast<int>(file_), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_with_errno(near_, "write it");
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void PendingFile::commit(const Path& path) {
  if (::close(static_cast<int>(std::exchange(file_, -1))) != 0 || ::rename(temporary_.c_str(), path.c_str()) != 0)
    fail_with_errno(path, "write it");
  temporary_.clear();
}

void write_file_atomically(const Path& path, std::initializer_list<std::string_view> parts) {
  PendingFile file(path);
  for (const std::string_view part : parts) file.write(part);
  file.commit(path);
}

}  // namespace tenon::core
