// Memory whose size a model or its data decides. A large block comes from the system, and not from operator new: an
// app's allocator may end the process rather than refuse one, as Electron's does for anything over 1 GiB.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace tenon::core {

// Aligned as sdk::kAlignment asks. Throws TENON_OUT_OF_MEMORY.
void* allocate_block(size_t bytes);
void free_block(void* data, size_t bytes) noexcept;

// Uninitialised bytes that only grow.
class HostBytes {
 public:
  HostBytes() = default;
  explicit HostBytes(size_t bytes) { reserve(bytes); }

  // Loses the contents if it has to grow. It then takes a little extra, as what grew once tends to grow again.
  void reserve(size_t bytes);

  std::byte* data() const { return data_.get(); }

 private:
  struct Free {
    size_t bytes;
    void operator()(std::byte* data) const { free_block(data, bytes); }
  };
  std::unique_ptr<std::byte, Free> data_{nullptr, {0}};
};

template <class T>
struct BlockAllocator {
  using value_type = T;

  BlockAllocator() = default;
  template <class Other>
  BlockAllocator(const BlockAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_block(count * sizeof(T))); }
  void deallocate(T* data, size_t count) noexcept { free_block(data, count * sizeof(T)); }
  bool operator==(const BlockAllocator&) const = default;
};

using LargeString = std::basic_string<char, std::char_traits<char>, BlockAllocator<char>>;

}  // namespace tenon::core
