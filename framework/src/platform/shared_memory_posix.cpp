#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"
#include "platform/file_calls.hpp"
#include "platform/posix.hpp"
#include "platform/shared_memory.hpp"

namespace tenon::core {
namespace {

constexpr std::string_view kAction = "make shared memory";

Handle create_unnamed() {
#if defined(TENON_LINUX_CALLS)
  return {::memfd_create("tenon", MFD_CLOEXEC | MFD_ALLOW_SEALING), kAction};
#else
  const std::string name = "/tenon-" + random_name();
  Handle handle(::shm_open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600), kAction);
  ::shm_unlink(name.c_str());
  return handle;
#endif
}

}  // namespace

// macOS can't map such memory privately.
#if defined(TENON_LINUX_CALLS)
const bool SharedMemory::kCanBeMadePrivate = true;
#else
const bool SharedMemory::kCanBeMadePrivate = false;
#endif
const bool SharedMemory::kCanStartAfresh = true;

size_t SharedMemory::most_at_once() {
  rlimit limit{};
  return ::getrlimit(RLIMIT_NOFILE, &limit) == 0 ? std::min<rlim_t>(limit.rlim_cur / 8, 256) : 0;
}

SharedMemory::SharedMemory(size_t bytes) : handle_(create_unnamed()), size_(std::max<size_t>(bytes, 1)) {
  // Passing the limit on a file's size would raise a signal.
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && size_ > limit.rlim_cur) fail_to(kAction, ENOSPC);
  if (::ftruncate(fd(handle_), static_cast<off_t>(size_)) != 0) fail_to(kAction, errno);
#if defined(TENON_LINUX_CALLS)
  ::fcntl(fd(handle_), F_ADD_SEALS, F_SEAL_SHRINK);
#endif
  map(handle_, true);
}

SharedMemory::SharedMemory(const Handle& handle, bool writable) {
  struct stat status {};
  if (::fstat(fd(handle), &status) != 0) fail_to("map shared memory", errno);
  size_ = static_cast<size_t>(status.st_size);
  map(handle, writable);
}

SharedMemory::~SharedMemory() { ::munmap(data_, size_); }

void SharedMemory::commit() const {
#if defined(TENON_LINUX_CALLS)
  if (const int code = ::posix_fallocate(fd(handle_), 0, static_cast<off_t>(size_)); code != 0) fail_to(kAction, code);
#endif
}

void SharedMemory::set_writable(bool writable) const {
  if (::mprotect(data_, size_, PROT_READ | (writable ? PROT_WRITE : 0)) != 0) fail_to("protect shared memory", errno);
}

// Each of these replaces one mapping by another of the same size, which needs nothing that could run out.
void SharedMemory::make_private() const noexcept {
  static_cast<void>(
      ::mmap(data_, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, fd(handle_), 0));
}

void SharedMemory::start_afresh() const noexcept {
  static_cast<void>(
      ::mmap(data_, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE | MAP_ANONYMOUS, -1, 0));
}

void SharedMemory::map(const Handle& handle, bool writable) {
  void* address = ::mmap(nullptr, size_, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, fd(handle), 0);
  if (address == MAP_FAILED) fail_to("map shared memory", errno);
  data_ = static_cast<std::byte*>(address);
}

}  // namespace tenon::core
