// A stream of bytes and handles between two processes. Nothing here blocks but wait(), and nothing raises a signal.
#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <span>

#include "platform/handle.hpp"

namespace tenon::core {

class Channel {
 public:
  static constexpr size_t kMostHandles = 16;  // in one call

  explicit Channel(Handle handle = {}) : handle_(std::move(handle)) {}
  static std::pair<Channel, Channel> make_pair();

  const Handle& handle() const { return handle_; }

  // Each gives the number of bytes that it moved, which may be 0, or nothing once the other end has closed. The
  // handles go with the first byte.
  std::optional<size_t> send(std::string_view bytes, std::span<const RawHandle> handles = {}) const;
  std::optional<size_t> receive(std::span<char> bytes, std::deque<Handle>& handles) const;

  // Whether the next such call will do something. It may return early. A negative time-out is none.
  enum class For { kSending, kReceiving };
  bool wait(For what, std::chrono::milliseconds timeout) const;

 private:
  Handle handle_;
};

}  // namespace tenon::core
