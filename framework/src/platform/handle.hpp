// An open file, socket or block of memory.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace tenon::core {

using RawHandle = intptr_t;

// No other program inherits it.
class Handle {
 public:
  Handle() = default;

  // Takes over what a call to the system returned. If that was a failure, it throws, and says that it can't `action`.
  Handle(RawHandle raw, std::string_view action);

  Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, -1)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Handle();

  RawHandle get() const { return raw_; }
  RawHandle take() { return std::exchange(raw_, -1); }
  explicit operator bool() const { return raw_ != -1; }

 private:
  RawHandle raw_ = -1;
};

// A handle that an app's event loop can wait on. It is readable, or on Windows signalled, while the signal is set.
class PollableSignal {
 public:
  PollableSignal();

  RawHandle handle() const { return read_.get(); }
  void set(bool on);

 private:
  Handle read_;
  Handle write_;
  bool on_ = false;
};

}  // namespace tenon::core
