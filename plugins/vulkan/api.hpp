// Vulkan's results as exceptions, and its handles as values.
#pragma once

#include <utility>
#include <vector>

#include "functions.hpp"
#include "tenon/sdk/error.hpp"

namespace tenon::vulkan {

// Any failure but lack of memory counts as the loss of the device, so that the host moves on to the next.
inline void check(VkResult result, const char* call) {
  if (result >= VK_SUCCESS) return;
  const bool no_memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                         result == VK_ERROR_TOO_MANY_OBJECTS || result == VK_ERROR_OUT_OF_POOL_MEMORY ||
                         result == VK_ERROR_MEMORY_MAP_FAILED || result == VK_ERROR_FRAGMENTED_POOL;
  sdk::fail(no_memory ? TENON_OUT_OF_MEMORY : TENON_DEVICE_LOST, call, no_memory ? " ran out of memory" : " failed",
            " (VkResult ", static_cast<int>(result), ")");
}

// Calls a function that takes a count and an array. The list may grow between two calls, as when a GPU is plugged in,
// so only an array with room to spare is known to be whole.
template <class T, class Function>
std::vector<T> list_of(const Function& function) {
  constexpr uint32_t kMost = 1 << 16;
  uint32_t count = 0;
  function(&count, nullptr);
  for (uint32_t room = count + 1; count != 0; room *= 2) {
    std::vector<T> list(count = room);
    function(&count, list.data());
    list.resize(std::min(count, room));
    if (count < room || room > kMost) return list;
  }
  return {};
}

// An object that belongs to a device.
template <class T, auto Destroy>
class Owned {
 public:
  Owned() = default;
  template <class Create, class Info>
  Owned(VkDevice device, Create create, const Info& info, const char* call) : device_(device) {
    check(create(device, &info, nullptr, &handle_), call);
  }
  Owned(Owned&& other) noexcept : device_(other.device_), handle_(std::exchange(other.handle_, VK_NULL_HANDLE)) {}
  Owned& operator=(Owned other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) Destroy(device_, handle_, nullptr);
  }

  T get() const { return handle_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  T handle_ = VK_NULL_HANDLE;
};

}  // namespace tenon::vulkan

#define TENON_CHECK(function, ...) ::tenon::vulkan::check(function(__VA_ARGS__), #function)
#define TENON_CREATE(device, function, info) \
  { device, function, info, #function }
