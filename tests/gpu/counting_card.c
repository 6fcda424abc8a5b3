/* Preloaded into a process, this makes lavapipe call itself a card, and counts what it is asked to do. It runs no
 * kernel, so it is as quick as a card, and its results mean nothing. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <stdatomic.h>
#include <vulkan/vulkan.h>

#define LOADER "libvulkan.so.1"
#include "strict.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
enum { DISPATCHES, COPIED_BYTES, WAITS, RECORDINGS, PIPELINES, ALLOCATIONS, ALLOCATED_BYTES, KINDS };
TENON_EXPORT atomic_llong counts[KINDS];

/* What each command buffer does when it is submitted. One thread records. */
enum { MOST_BUFFERS = 1024 };
static struct Recorded {
  VkCommandBuffer commands;
  long long dispatches;
  long long copied_bytes;
} recorded[MOST_BUFFERS];

static struct Recorded* entry_of(VkCommandBuffer commands) {
  size_t i = 0;
  while (i < MOST_BUFFERS && recorded[i].commands != commands && recorded[i].commands != VK_NULL_HANDLE) ++i;
  REQUIRE(i < MOST_BUFFERS);
  recorded[i].commands = commands;
  return &recorded[i];
}

TENON_EXPORT void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  REAL(vkGetPhysicalDeviceProperties2)(device, all);
  all->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

TENON_EXPORT VkResult vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
  ++counts[RECORDINGS];
  *entry_of(commands) = (struct Recorded){commands, 0, 0};
  return REAL(vkBeginCommandBuffer)(commands, info);
}

TENON_EXPORT void vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  entry_of(commands)->dispatches += x != 0 && y != 0 && z != 0;
}

TENON_EXPORT void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                                  const VkBufferCopy* ranges) {
  for (uint32_t i = 0; i < count; ++i) entry_of(commands)->copied_bytes += (long long)ranges[i].size;
  REAL(vkCmdCopyBuffer)(commands, from, to, count, ranges);
}

TENON_EXPORT VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  REQUIRE(count == 1 && infos->commandBufferCount == 1);
  counts[DISPATCHES] += entry_of(*infos->pCommandBuffers)->dispatches;
  counts[COPIED_BYTES] += entry_of(*infos->pCommandBuffers)->copied_bytes;
  return REAL(vkQueueSubmit)(queue, count, infos, fence);
}

TENON_EXPORT VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                                      uint64_t timeout) {
  ++counts[WAITS];
  return REAL(vkWaitForFences)(device, count, fences, all, timeout);
}

TENON_EXPORT VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                               const VkComputePipelineCreateInfo* infos,
                                               const VkAllocationCallbacks* own, VkPipeline* out) {
  counts[PIPELINES] += count;
  return REAL(vkCreateComputePipelines)(device, cache, count, infos, own, out);
}

TENON_EXPORT VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                                       const VkAllocationCallbacks* own, VkDeviceMemory* out) {
  ++counts[ALLOCATIONS];
  counts[ALLOCATED_BYTES] += (long long)info->allocationSize;
  return REAL(vkAllocateMemory)(device, info, own, out);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
