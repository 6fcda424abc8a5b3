// A stream of bytes and handles between two processes. Nothing here blocks but wait(), and nothing raises a signal.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <span>

#include "platform/handle.hpp"

namespace tenon::core {

class Channel {
 public:
  static constexpr size_t kMostHandles = 16;  // in one call

  // A worker's end.
  explicit Channel(Handle handle);

  // The host's end, and the worker's. Only the host sends handles.
  static std::pair<Channel, Channel> make_pair();

  // Another pair, between the same two processes.
  std::pair<Channel, Channel> make_sibling() const;

  // On Windows, a handle is made in the process that receives it.
  void set_worker(Handle process) const;

  const Handle& handle() const { return handle_; }

  // Each gives the number of bytes that it moved, which may be 0, or nothing once the other end has closed. The
  // handles go with the first byte.
  std::optional<size_t> send(std::string_view bytes, std::span<const RawHandle> handles = {}) const;
  std::optional<size_t> receive(std::span<char> bytes, std::deque<Handle>& handles) const;

  // Whether the next such call will do something. It may return early. A negative time-out is none.
  enum class For { kSending, kReceiving };
  bool wait(For what, std::chrono::milliseconds timeout) const;

 private:
  struct Pipe;

  Handle handle_;
  std::shared_ptr<Pipe> pipe_;  // on Windows
};

}  // namespace tenon::core
