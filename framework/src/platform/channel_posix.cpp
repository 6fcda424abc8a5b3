#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "platform/channel.hpp"
#include "platform/posix.hpp"

namespace tenon::core {
namespace {

#if defined(TENON_LINUX_CALLS)
constexpr int kSocketFlags = SOCK_CLOEXEC;
constexpr int kReceiveFlags = MSG_CMSG_CLOEXEC;
#else
constexpr int kSocketFlags = 0;
constexpr int kReceiveFlags = 0;
#endif

#if defined(SO_NOSIGPIPE)
constexpr int kSendFlags = 0;
#else
constexpr int kSendFlags = MSG_NOSIGNAL;
#endif

struct alignas(cmsghdr) Control {
  std::array<char, CMSG_SPACE(Channel::kMostHandles * sizeof(int))> bytes{};
};

std::optional<size_t> outcome(ssize_t count) {
  if (count > 0) return static_cast<size_t>(count);
  if (count < 0 && is_shortage(errno)) fail_to("use a channel", errno);
  return count < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<size_t>(0) : std::nullopt;
}

}  // namespace

Channel::Channel(Handle handle) : handle_(std::move(handle)) {}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
std::pair<Channel, Channel> Channel::make_sibling() const { return make_pair(); }

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | kSocketFlags, 0, ends.data()) != 0) fail_to("make a channel", errno);
  for (const int end : ends) {
    ::fcntl(end, F_SETFL, O_NONBLOCK);
#if defined(SO_NOSIGPIPE)
    const int on = 1;
    ::setsockopt(end, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof(on));
#endif
  }
  return {Channel(Handle(ends[0], "make a channel")), Channel(Handle(ends[1], "make a channel"))};
}

std::optional<size_t> Channel::send(std::string_view bytes, std::span<const RawHandle> handles) const {
  iovec part{const_cast<char*>(bytes.data()), bytes.size()};
  msghdr message{.msg_iov = &part, .msg_iovlen = 1};
  Control control;
  if (!handles.empty()) {
    message.msg_control = control.bytes.data();
    message.msg_controllen = CMSG_SPACE(handles.size() * sizeof(int));
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(handles.size() * sizeof(int));
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    for (size_t i = 0; i < handles.size(); ++i) {
      const auto descriptor = static_cast<int>(handles[i]);
      std::memcpy(CMSG_DATA(header) + i * sizeof(int), &descriptor, sizeof(int));
    }
  }
  return outcome(::sendmsg(fd(handle_), &message, kSendFlags));
}

std::optional<size_t> Channel::receive(std::span<char> bytes, std::deque<Handle>& handles) const {
  iovec part{bytes.data(), bytes.size()};
  Control control;
  msghdr message{
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = control.bytes.data(), .msg_controllen = control.bytes.size()};
  const ssize_t count = ::recvmsg(fd(handle_), &message, kReceiveFlags);
  const cmsghdr* header = count > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (header != nullptr && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
    for (size_t at = 0; CMSG_LEN(at) < header->cmsg_len; at += sizeof(int)) {
      int descriptor = -1;
      std::memcpy(&descriptor, CMSG_DATA(header) + at, sizeof(int));
      handles.emplace_back(descriptor, "receive a handle");
    }
  }
  return outcome(count);
}

bool Channel::wait(For what, std::chrono::milliseconds timeout) const {
  pollfd entry{fd(handle_), static_cast<int16_t>(what == For::kSending ? POLLOUT : POLLIN), 0};
  return ::poll(&entry, 1, static_cast<int>(timeout.count())) > 0;
}

}  // namespace tenon::core
