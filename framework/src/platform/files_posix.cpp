#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/cancel.hpp"
#include "platform/file_calls.hpp"
#include "platform/posix.hpp"

#if defined(TENON_LINUX_CALLS)
#include <sys/xattr.h>
#endif

namespace tenon::core {
namespace {

[[noreturn]] void fail_with_errno(const Path& path, std::string_view action) {
  const int code = errno;
  const tenon_status other = is_shortage(code) ? TENON_OUT_OF_MEMORY : TENON_IO_ERROR;
  fail(code == ENOENT ? TENON_NOT_FOUND : other, to_utf8(path), ": can't ", action, ": ",
       std::generic_category().message(code));
}

// Where it has an access list, a file's bits for the group are the most that the list may grant.
bool copy_access_list([[maybe_unused]] const Path& from, [[maybe_unused]] int to) {
#if defined(TENON_LINUX_CALLS)
  constexpr const char* kName = "system.posix_acl_access";
  std::string list(64 << 10, '\0');
  const ssize_t bytes = ::getxattr(from.c_str(), kName, list.data(), list.size());
  if (bytes > 0) return ::fsetxattr(to, kName, list.data(), static_cast<size_t>(bytes), 0) == 0;
  ::fremovexattr(to, kName);
#endif
  return true;
}

// A right that can't go to the same people goes to nobody.
void copy_readers(const Path& from, const struct stat& before, int to) {
  const bool has_group =
      ::fchown(to, before.st_uid, before.st_gid) == 0 || ::fchown(to, static_cast<uid_t>(-1), before.st_gid) == 0;
  ::fchmod(to, before.st_mode & (has_group && copy_access_list(from, to) ? 0777 : 0707));
}

// Returns how many bytes it has copied, which is 0 or less for a failure.
ssize_t copy_some(int from, off_t from_offset, int to, off_t to_offset, size_t bytes) {
#if defined(TENON_LINUX_CALLS)
  if (const ssize_t count = ::copy_file_range(from, &from_offset, to, &to_offset, bytes, 0); count > 0) return count;
#endif
  std::string piece(std::min(bytes, size_t{1} << 20), '\0');
  const ssize_t count = ::pread(from, piece.data(), piece.size(), from_offset);
  return count > 0 ? ::pwrite(to, piece.data(), static_cast<size_t>(count), to_offset) : count;
}

template <class WriteSome>
bool fill_scratch_file(uint64_t bytes, const Handle& scratch, uint64_t offset, const WriteSome& write_piece) {
  constexpr uint64_t kPieceBytes = uint64_t{16} << 20;
  // Passing the limit on a file's size would raise a signal.
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + bytes > limit.rlim_cur) return false;
  struct statvfs disk {};
  if (::fstatvfs(fd(scratch), &disk) != 0 || uint64_t{disk.f_bavail} * disk.f_frsize / 2 < bytes) return false;
  for (uint64_t done = 0; done < bytes;) {
    throw_if_cancelled();
    const ssize_t count = write_piece(done, std::min(kPieceBytes, bytes - done));
    if (count <= 0) {
      [[maybe_unused]] const int freed = ::ftruncate(fd(scratch), static_cast<off_t>(offset));
      return false;
    }
    done += static_cast<uint64_t>(count);
  }
  return true;
}

}  // namespace

Path path_from_utf8(std::string_view text) { return text; }
std::string to_utf8(const Path& path) { return path.native(); }

Handle open_to_read(const Path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) fail_with_errno(path, "open it");
  return {file, "keep a file open"};
}

// Locks are only advice here.
Handle open_against_writers(const Path& /*path*/) { return {}; }

size_t read_some(const Handle& file, std::span<char> bytes, const Path& path) {
  while (true) {
    if (const ssize_t count = ::read(fd(file), bytes.data(), std::min(bytes.size(), size_t{1} << 30)); count >= 0)
      return static_cast<size_t>(count);
    if (errno != EINTR) fail_with_errno(path, "read it");
  }
}

Handle make_section(const Handle& /*file*/, const Path& /*path*/) { return {}; }

const char* map_file(const Handle& section, uint64_t offset, size_t bytes, const Path& path) {
  const void* start = ::mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, fd(section), static_cast<off_t>(offset));
  if (start == MAP_FAILED) fail_with_errno(path, "map it");
  return static_cast<const char*>(start);
}

void unmap_file(std::string_view bytes) { ::munmap(const_cast<char*>(bytes.data()), bytes.size()); }

// Unlike /tmp, this folder is on a disk.
Handle create_scratch_file() {
  const std::string name = "/var/tmp/tenon-" + random_name();
  const int file = ::open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return {};
  ::unlink(name.c_str());
  return {file, "keep a file open"};
}

bool copy_to_scratch_file(const Handle& from, uint64_t bytes, const Handle& scratch, uint64_t offset) {
  return fill_scratch_file(bytes, scratch, offset, [&](uint64_t done, size_t count) {
    return copy_some(fd(from), static_cast<off_t>(done), fd(scratch), static_cast<off_t>(offset + done), count);
  });
}

bool write_to_scratch_file(std::string_view bytes, const Handle& scratch, uint64_t offset) {
  return fill_scratch_file(bytes.size(), scratch, offset, [&](uint64_t done, size_t count) {
    return ::pwrite(fd(scratch), bytes.data() + done, count, static_cast<off_t>(offset + done));
  });
}

Handle create_file(const Path& temporary, const Path& path, Readers readers) {
  struct stat before {};
  const bool replaces = readers == Readers::kAsBefore && ::stat(path.c_str(), &before) == 0 && S_ISREG(before.st_mode);
  const int file = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          readers == Readers::kUser || replaces ? 0600 : 0666);
  if (file < 0) fail_with_errno(path, "write it");
  if (replaces) copy_readers(path, before, file);
  return {file, "keep a file open"};
}

size_t write_some(const Handle& file, std::string_view bytes, const Path& path) {
  const ssize_t count = ::write(fd(file), bytes.data(), std::min(bytes.size(), size_t{1} << 30));
  if (count < 0 && errno != EINTR) fail_with_errno(path, "write it");
  return count < 0 ? 0 : static_cast<size_t>(count);
}

void flush_file(const Handle& file, const Path& path) {
  // Some file systems have no such call.
  if (::fsync(fd(file)) != 0 && (errno == EIO || errno == ENOSPC || errno == EDQUOT)) fail_with_errno(path, "write it");
}

void close_and_rename(Handle file, const Path& temporary, const Path& path) {
  if ((file && ::close(static_cast<int>(file.take())) != 0) || ::rename(temporary.c_str(), path.c_str()) != 0)
    fail_with_errno(path, "write it");
}

}  // namespace tenon::core
