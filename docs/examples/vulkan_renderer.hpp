// What an app that draws with Vulkan has already. None of it is about Tenon.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <mutex>
#include <stdexcept>
#include <string>

inline void check(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

struct Renderer {
  VkInstance instance = nullptr;
  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;
  uint32_t family = 0;
  VkQueue queue = nullptr;
  std::mutex queue_mutex;
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  float* mapped = nullptr;

  void open() {
    const VkApplicationInfo app{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &app};
    check(vkCreateInstance(&instance_info, nullptr, &instance));
    uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(instance, &count, &physical));
    std::array<VkQueueFamilyProperties, 16> families{};
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &(count = families.size()), families.data());
    while ((families.at(family).queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++family;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queues{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
    const VkDeviceCreateInfo device_info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queues};
    check(vkCreateDevice(physical, &device_info, nullptr, &device));
    vkGetDeviceQueue(device, family, 0, &queue);
  }

  // It is mapped only so that main can check it. Tenon takes a buffer in any memory.
  void allocate(size_t bytes) {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    check(vkCreateBuffer(device, &info, nullptr, &buffer));
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkPhysicalDeviceMemoryProperties kinds{};
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    uint32_t kind = 0;
    while ((needs.memoryTypeBits >> kind & 1) == 0 ||
           (kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0)
      ++kind;
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, kind};
    check(vkAllocateMemory(device, &allocation, nullptr, &memory));
    check(vkBindBufferMemory(device, buffer, memory, 0));
    check(vkMapMemory(device, memory, 0, bytes, 0, reinterpret_cast<void**>(&mapped)));
  }

  void close() const {
    vkDestroyBuffer(device, buffer, nullptr);
    vkFreeMemory(device, memory, nullptr);
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
  }
};
