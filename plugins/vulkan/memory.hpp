// A buffer with memory of its own, or with pages of the host's, or one of the app's.
#pragma once

#include "device.hpp"

namespace tenon::vulkan {

class Memory final : public gpu::Memory {
 public:
  Memory(Device& device, uint64_t bytes, gpu::Use use);
  Memory(Device& device, void* pages, uint64_t bytes);

  // The app only promises that its buffer serves for transfers.
  explicit Memory(VkBuffer lent) : handle_(lent) {}

  static Memory& of(const gpu::Region& region) { return static_cast<Memory&>(*region.memory); }

  bool host_can_write() const override { return mapped_ != nullptr; }
  bool host_can_read() const override { return mapped_ != nullptr && is_quick_to_read_; }
  bool is_bindable() const override { return buffer_.get() != VK_NULL_HANDLE; }

  VkBuffer buffer() const { return handle_; }
  std::byte* mapped() const { return mapped_; }

 private:
  VkMemoryRequirements create_buffer(Device& device, uint64_t bytes, const void* next);

  // It takes a kind with all the flags of the first choice for which there is room. Returns the kind's flags.
  VkMemoryPropertyFlags allocate(Device& device, const VkMemoryRequirements& needs,
                                 std::span<const VkMemoryPropertyFlags> choices, const void* next);

  Device::Counted counted_;
  Owned<VkDeviceMemory, vkFreeMemory> memory_;
  Owned<VkBuffer, vkDestroyBuffer> buffer_;
  VkBuffer handle_ = VK_NULL_HANDLE;
  std::byte* mapped_ = nullptr;
  bool is_quick_to_read_ = false;
};

}  // namespace tenon::vulkan
