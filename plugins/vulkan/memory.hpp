// Device memory. Where the host can't reach it cheaply, transfers go through a second buffer that it can.
#pragma once

#include "device.hpp"

namespace tenon::vulkan {

class Buffer {
 public:
  // The memory has all the flags of the first choice for which there is room.
  Buffer(Device& device, uint64_t bytes, std::span<const VkMemoryPropertyFlags> choices);

  VkBuffer get() const { return buffer_.get(); }
  VkMemoryPropertyFlags flags() const { return flags_; }
  std::byte* map();

 private:
  VkDevice device_;
  Device::Counted counted_;
  Owned<VkDeviceMemory, vkFreeMemory> memory_;
  Owned<VkBuffer, vkDestroyBuffer> buffer_;
  VkMemoryPropertyFlags flags_ = 0;
  void* mapped_ = nullptr;
};

// As it is, a buffer of the app's, which only commands can reach.
class AnyMemory : public gpu::Memory {
 public:
  explicit AnyMemory(VkBuffer buffer = VK_NULL_HANDLE) : handle_(buffer) {}

  static VkBuffer buffer_of(const gpu::Region& region) { return static_cast<AnyMemory&>(*region.memory).handle_; }

  void write(uint64_t /*offset*/, uint64_t /*bytes*/, const std::function<void(std::byte*)>& /*fill*/) override {
    refuse();
  }
  void read(uint64_t /*bytes*/, const std::function<void(const std::byte*)>& /*take*/) override { refuse(); }

 protected:
  void set_buffer(VkBuffer buffer) { handle_ = buffer; }

 private:
  [[noreturn]] static void refuse() { sdk::fail(TENON_FAILED, "a buffer of the app's can't be mapped"); }

  VkBuffer handle_;
};

class Memory final : public AnyMemory {
 public:
  Memory(Device& device, uint64_t bytes, gpu::Use use);

  static Memory& of(const gpu::Region& region) { return static_cast<Memory&>(*region.memory); }

  void write(uint64_t offset, uint64_t bytes, const std::function<void(std::byte*)>& fill) override;
  void read(uint64_t bytes, const std::function<void(const std::byte*)>& take) override;

  VkBuffer buffer() const { return buffer_.get(); }
  VkBuffer twin() const { return twin_ ? twin_->get() : VK_NULL_HANDLE; }

 private:
  Device& device_;
  Buffer buffer_;
  bool is_direct_;
  std::optional<Buffer> twin_;
};

}  // namespace tenon::vulkan
