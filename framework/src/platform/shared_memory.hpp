// Memory that two processes see. It has no name, so it goes with the last of them.
#pragma once

#include <cstddef>

#include "platform/handle.hpp"
#include "platform/pages.hpp"

namespace tenon::core {

class SharedMemory {
 public:
  // Whether the system has make_private(), and start_afresh().
  static const bool kCanBeMadePrivate;
  static const bool kCanStartAfresh;

  // How many a process can keep open with no harm to the app.
  static size_t most_at_once();

  // Filled with zeros. The other process can't make it shorter.
  explicit SharedMemory(size_t bytes);

  // The whole of what another process sent, which may also be a file. The size may be rounded up to whole pages.
  SharedMemory(const Handle& handle, bool writable);

  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

  // To send. Only the process that made the memory has one.
  RawHandle handle() const { return handle_.get(); }

  // Commits every page now. Otherwise a system that has run out would raise a signal at some later write.
  void commit() const;

  void set_writable(bool writable) const;

  // What this process writes from now on, no other sees. Its address and its contents stay.
  void make_private() const noexcept;

  // Nor does this one see what another writes. Its address stays, and its contents are lost.
  void start_afresh() const noexcept;

 private:
  void map(const Handle& handle, bool writable);

  Handle handle_;
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace tenon::core
