#include "device.hpp"

#include <functional>

namespace tenon::vulkan {

OwnedDevice create_device(const PhysicalDevice& physical, std::span<const char* const> more, void* features) {
  const float priority = 0.5F;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = physical.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const bool has_matrices = !physical.adapter.limits.matrices.empty();
  std::vector<const char*> extensions(more.begin(), more.end());
  if (physical.is_portability_subset) extensions.push_back("VK_KHR_portability_subset");
  if (has_matrices) extensions.insert(extensions.end(), kMatrixExtensions.begin(), kMatrixExtensions.end());
  if (physical.preserves_specials) extensions.push_back(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME);
  if (physical.import_alignment != 0) extensions.push_back(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
  VkPhysicalDeviceShaderIntegerDotProductFeatures dots{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES, features, VK_TRUE};
  if (physical.adapter.limits.integer_dots != gpu::IntegerDots::kNone) {
    extensions.push_back(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME);
    features = &dots;
  }
  MatrixFeatures with_matrices(features);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = has_matrices ? with_matrices.chain() : features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  TENON_CHECK(vkCreateDevice, physical.handle, &info, nullptr, &device);
  return OwnedDevice(device);
}

Device::Device(const PhysicalDevice& physical, sdk::Services services, bool unified_memory)
    : physical_(physical),
      unified_memory_(unified_memory),
      device_(physical.lent == nullptr ? create_device(physical) : nullptr),
      pipelines_(get(), physical, services),
      queue_(physical.lent_queue) {
  if (device_) vkGetDeviceQueue(get(), physical.queue_family, 0, &queue_);
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(physical_.handle, &properties);
  most_allocations_ = properties.limits.maxMemoryAllocationCount;
}

uint32_t Device::timestamp_bits() const {
  const auto families =
      list_of<VkQueueFamilyProperties>(std::bind_front(vkGetPhysicalDeviceQueueFamilyProperties, physical_.handle));
  return families.at(physical_.queue_family).timestampValidBits;
}

void Device::submit(VkCommandBuffer commands, VkFence fence) {
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  const std::lock_guard lock(queue_mutex_);
  const gpu::QueueLock apps_lock(physical_.lent);
  TENON_CHECK(vkQueueSubmit, queue_, 1, &info, fence);
}

}  // namespace tenon::vulkan
