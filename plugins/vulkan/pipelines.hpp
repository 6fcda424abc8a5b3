// A device's compiled kernels, kept in memory and in the host's cache.
#pragma once

#include <map>

#include "adapters.hpp"

namespace tenon::vulkan {

// What kernels/declarations.glsl calls `dispatch`.
struct PushConstants {
  int32_t first_group;
  int32_t node;
};

inline VkDescriptorType descriptor_type(size_t binding) {
  return binding == gpu::kParameterBinding ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

class Pipelines {
 public:
  using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;

  struct Layout {
    Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set;
    Owned<VkPipelineLayout, vkDestroyPipelineLayout> pipeline;
  };

  Pipelines(VkDevice device, const PhysicalDevice& physical, sdk::Services services);

  const Layout& layout_of(const gpu::Kernel& kernel) const { return layouts_.at(kernel.binding_count); }

  // Null unless it has been compiled.
  VkPipeline find(const gpu::Kernel& kernel);
  void compile(const gpu::Kernel& kernel);

  // The same, but it isn't kept.
  Pipeline create(const gpu::Kernel& kernel, VkPipelineCreateFlags flags) const;

  // Stores the driver's cache, if that has grown.
  void save();

 private:
  VkDevice device_;
  sdk::Services services_;
  std::string cache_key_;
  bool preserves_specials_;
  std::array<Layout, gpu::kMostBindings + 1> layouts_;  // by the count of bindings
  Owned<VkPipelineCache, vkDestroyPipelineCache> cache_;

  std::mutex mutex_;
  size_t saved_bytes_ = 0;
  std::map<gpu::Kernel, Pipeline> pipelines_;
};

}  // namespace tenon::vulkan
