// Memory for weights and tensors. A large block comes straight from the system and goes straight back, and asks for
// huge pages, which are quicker both to touch first and to read.
#pragma once

#include "tenon/sdk/memory.hpp"

namespace tenon::cpu {

class Pages {
 public:
  Pages() = default;
  explicit Pages(size_t bytes) { reserve(bytes); }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { unmap(); }

  // As sdk::AlignedBytes::reserve.
  void reserve(size_t bytes);

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(data_);
  }

 private:
  void unmap();

  sdk::AlignedBytes small_;
  void* mapping_ = nullptr;
  size_t mapped_bytes_ = 0;
  std::byte* data_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace tenon::cpu
