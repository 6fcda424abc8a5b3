// Memory for weights and tensors. A large block comes straight from the system and goes straight back, and asks for
// huge pages, which are quicker both to touch first and to read.
#pragma once

#include <functional>

#include "tenon/sdk/charge.hpp"
#include "tenon/sdk/memory.hpp"

namespace tenon::cpu {

inline constexpr const char* kDeviceId = "0";

class Pages {
 public:
  explicit Pages(sdk::Services services) : charge_(services, kDeviceId) {}
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { unmap(); }

  // As sdk::AlignedBytes::reserve.
  void reserve(size_t bytes);

  // In place of that, once. `take` gives the memory, after it has been counted.
  void adopt(size_t bytes, const std::function<std::shared_ptr<void>()>& take);

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(data_);
  }

 private:
  void allocate(size_t bytes);
  void unmap();

  sdk::Charge charge_;
  sdk::AlignedBytes small_;
  std::shared_ptr<void> adopted_;
  void* mapping_ = nullptr;
  size_t mapped_bytes_ = 0;
  std::byte* data_ = nullptr;
  size_t capacity_ = 0;
};

// Hands out pieces of huge pages to one program's weights, which are often each too small for one. A slab goes back to
// the system when its last piece does.
class Slabs {
 public:
  // Asks about each block in turn. A small model isn't worth a slab.
  bool suits(size_t bytes);
  std::shared_ptr<void> take(size_t bytes);

 private:
  size_t total_ = 0;
  std::shared_ptr<void> slab_;
  size_t used_ = 0;
};

// For a copy of some of a model's own bytes, which no budget counts.
std::shared_ptr<void> uncounted_block(size_t bytes);

}  // namespace tenon::cpu
