#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <tuple>

#include "base/error.hpp"
#include "platform/posix.hpp"

namespace tenon::core {

bool is_shortage(int code) {
  return code == ENOMEM || code == EMFILE || code == ENFILE || code == ENOBUFS || code == ETOOMANYREFS;
}

void fail_to(std::string_view action, int code) {
  const bool exhausted = is_shortage(code) || code == ENOSPC || code == EAGAIN;
  fail(exhausted ? TENON_OUT_OF_MEMORY : TENON_IO_ERROR, "can't ", action, ": ", std::generic_category().message(code));
}

Handle::Handle(RawHandle raw, std::string_view action) : raw_(raw) {
  // In an app that has closed its standard streams, a low number would receive whatever it prints.
  if (raw >= 0 && raw <= kLifelineDescriptor) {
    raw_ = ::fcntl(static_cast<int>(raw), F_DUPFD_CLOEXEC, kLifelineDescriptor + 1);
    const int code = errno;
    ::close(static_cast<int>(raw));
    errno = code;
  }
  if (raw_ < 0) fail_to(action, errno);
  ::fcntl(fd(*this), F_SETFD, FD_CLOEXEC);
}

Handle::~Handle() {
  if (raw_ >= 0) ::close(fd(*this));
}

std::pair<Handle, Handle> make_pipe() {
  std::array<int, 2> ends{-1, -1};
#if defined(TENON_LINUX_CALLS)
  const int result = ::pipe2(ends.data(), O_CLOEXEC);
#else
  const int result = ::pipe(ends.data());
#endif
  if (result != 0) fail_to("make a pipe", errno);
  for (const int end : ends) ::fcntl(end, F_SETFL, O_NONBLOCK);
  return {Handle(ends[0], "make a pipe"), Handle(ends[1], "make a pipe")};
}

PollableSignal::PollableSignal() { std::tie(read_, write_) = make_pipe(); }

void PollableSignal::set(bool on) {
  char byte = 0;
  if (on != on_ && (on ? ::write(fd(write_), &byte, 1) : ::read(fd(read_), &byte, 1)) == 1) on_ = on;
}

}  // namespace tenon::core
