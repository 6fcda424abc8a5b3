// An opened device: its queue and its pipelines.
#pragma once

#include <atomic>
#include <map>

#include "adapters.hpp"

namespace tenon::vulkan {

class Device final : public gpu::Driver {
 public:
  Device(const PhysicalDevice& physical, sdk::Services services, bool unified_memory);

  std::unique_ptr<gpu::Memory> allocate(uint64_t bytes, gpu::Use use) override;
  std::unique_ptr<gpu::Memory> borrow(const tenon_native_buffer& native) override;
  std::unique_ptr<gpu::Commands> create_commands() override;

  VkDevice get() const { return device_ ? device_.get() : physical_.lent_device; }
  const PhysicalDevice& physical() const { return physical_; }
  bool has_unified_memory() const { return unified_memory_; }
  VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }
  VkPipelineLayout layout() const { return layout_.get(); }

  // A block of memory counts against the device's limit while this lives.
  struct Uncount {
    void operator()(std::atomic<uint32_t>* count) const { --*count; }
  };
  using Counted = std::unique_ptr<std::atomic<uint32_t>, Uncount>;
  Counted count_allocation();

  // Compiles it on first use.
  VkPipeline pipeline(const gpu::Kernel& kernel);

  // Stores the driver's pipeline cache, if that has grown.
  void save_pipelines();

  void submit(std::span<const VkCommandBuffer> commands, VkFence fence);

 private:
  struct Destroy {
    void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
  };

  void create_layouts();

  PhysicalDevice physical_;
  sdk::Services services_;
  bool unified_memory_;
  uint32_t most_allocations_ = 0;
  std::atomic<uint32_t> allocations_{0};
  std::unique_ptr<VkDevice_T, Destroy> device_;  // empty for a lent one
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;

  std::mutex queue_mutex_;
  VkQueue queue_ = VK_NULL_HANDLE;

  std::mutex pipelines_mutex_;
  Owned<VkPipelineCache, vkDestroyPipelineCache> cache_;
  size_t saved_bytes_ = 0;
  std::map<gpu::Kernel, Owned<VkPipeline, vkDestroyPipeline>> pipelines_;
};

// Command buffers that one thread records, and runs to their end.
class CommandBuffers {
 public:
  explicit CommandBuffers(Device& device);

  // Forgets what was recorded.
  void reset(size_t count);

  // `body(commands)` records. It runs after all earlier work on the device, and the host may read what it wrote.
  void record(size_t index, const std::function<void(VkCommandBuffer)>& body);

  VkCommandBuffer at(size_t index) const { return buffers_[index]; }

  // Submits them together, and waits. They may be another's.
  void run(std::span<const VkCommandBuffer> commands);

  // Everything before it is finished and visible to everything after.
  static void barrier(VkCommandBuffer commands);

 private:
  Device& device_;
  Owned<VkCommandPool, vkDestroyCommandPool> pool_;
  Owned<VkFence, vkDestroyFence> fence_;
  std::vector<VkCommandBuffer> buffers_;
};

}  // namespace tenon::vulkan
