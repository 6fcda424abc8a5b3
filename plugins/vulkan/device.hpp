// An opened device, and its queue.
#pragma once

#include "pipelines.hpp"

namespace tenon::vulkan {

struct DestroyDevice {
  void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
};
using OwnedDevice = std::unique_ptr<VkDevice_T, DestroyDevice>;

// With all that `physical` says it has, and perhaps with further extensions and a chain of their features.
OwnedDevice create_device(const PhysicalDevice& physical, std::span<const char* const> more = {},
                          void* features = nullptr);

class Device final : public gpu::Driver {
 public:
  Device(const PhysicalDevice& physical, sdk::Services services, bool unified_memory);

  std::unique_ptr<gpu::Memory> allocate(uint64_t bytes, gpu::Use use) override;
  std::unique_ptr<gpu::Memory> borrow(const tenon_native_buffer& native) override;
  std::unique_ptr<gpu::Memory> import(void* data, uint64_t bytes, bool is_writable) override;
  bool needs_staging() const override { return !unified_memory_; }

  bool has_compiled(const gpu::Kernel& kernel) override { return pipelines_.find(kernel) != VK_NULL_HANDLE; }
  void compile(const gpu::Kernel& kernel) override { pipelines_.compile(kernel); }
  void save_compiled() override { pipelines_.save(); }

  bool can_time() const override { return timestamp_bits() != 0; }
  std::unique_ptr<gpu::Commands> create_commands() override;

  VkDevice get() const { return device_ ? device_.get() : physical_.lent_device; }
  const PhysicalDevice& physical() const { return physical_; }
  Pipelines& pipelines() { return pipelines_; }
  uint32_t timestamp_bits() const;

  // A block of memory counts against the device's limit while this lives.
  struct Uncount {
    void operator()(std::atomic<uint32_t>* count) const { --*count; }
  };
  using Counted = std::unique_ptr<std::atomic<uint32_t>, Uncount>;
  Counted count_allocation();

  void submit(VkCommandBuffer commands, VkFence fence);

 private:
  PhysicalDevice physical_;
  bool unified_memory_;
  uint32_t most_allocations_ = 0;
  std::atomic<uint32_t> allocations_{0};
  OwnedDevice device_;  // empty for a lent one
  Pipelines pipelines_;

  std::mutex queue_mutex_;
  VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace tenon::vulkan
