#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "platform/file_calls.hpp"
#include "platform/posix.hpp"

namespace tenon::core {
namespace {

[[noreturn]] void fail_with_errno(const Path& path, std::string_view action) {
  const int code = errno;
  fail(code == ENOENT ? TENON_NOT_FOUND : TENON_IO_ERROR, to_utf8(path), ": can't ", action, ": ",
       std::generic_category().message(code));
}

}  // namespace

Path path_from_utf8(std::string_view text) { return text; }
std::string to_utf8(const Path& path) { return path.native(); }

Handle open_to_read(const Path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) fail_with_errno(path, "open it");
  return {file, "keep a file open"};
}

size_t read_some(const Handle& file, std::span<char> bytes, const Path& path) {
  while (true) {
    if (const ssize_t count = ::read(fd(file), bytes.data(), bytes.size()); count >= 0)
      return static_cast<size_t>(count);
    if (errno != EINTR) fail_with_errno(path, "read it");
  }
}

std::optional<FileView> map_file(const Handle& file, const Path& path) {
  struct stat status {};
  if (::fstat(fd(file), &status) != 0) fail_with_errno(path, "open it");
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return std::nullopt;
  const auto size = static_cast<size_t>(status.st_size);
  Handle copy(::fcntl(fd(file), F_DUPFD_CLOEXEC, 0), "keep a file open");
  const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd(file), 0);
  if (start == MAP_FAILED) fail_with_errno(path, "map it");
  return FileView{{static_cast<const char*>(start), size}, std::move(copy)};
}

void unmap_file(std::string_view bytes) { ::munmap(const_cast<char*>(bytes.data()), bytes.size()); }

Handle create_file(const Path& temporary, const Path& path) {
  const int file = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (file < 0) fail_with_errno(path, "write it");
  return {file, "keep a file open"};
}

size_t write_some(const Handle& file, std::string_view bytes, const Path& path) {
  const ssize_t count = ::write(fd(file), bytes.data(), std::min(bytes.size(), size_t{1} << 30));
  if (count < 0 && errno != EINTR) fail_with_errno(path, "write it");
  return count < 0 ? 0 : static_cast<size_t>(count);
}

void close_and_rename(Handle file, const Path& temporary, const Path& path) {
  if (::close(static_cast<int>(file.take())) != 0 || ::rename(temporary.c_str(), path.c_str()) != 0)
    fail_with_errno(path, "write it");
}

int64_t process_number() { return ::getpid(); }

}  // namespace tenon::core
