/* Preloaded into a process, this gives lavapipe or PoCL the habit of a real driver that QUIRK names:
 *   small_local_heap  An integrated AMD GPU on Windows, at a 32nd of the size: only two small heaps count as local.
 *   hung              Intel's OpenCL after a hang: no kernel runs, and each gives CL_OUT_OF_RESOURCES.
 *   low_memory        The same error, but only for a kernel that has buffers.
 *   slow_clock        Its timestamps say that each kernel takes a second.
 *   no_timestamps     A Vulkan queue that has none. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#include "tenon/abi/base.h"

/* NOLINTBEGIN(concurrency-mt-unsafe, readability-inconsistent-declaration-parameter-name) */
#define REAL(loader, name) (__extension__(__typeof__(&(name))) dlsym(dlopen(loader, RTLD_NOW), #name))
#define VULKAN(name) REAL("libvulkan.so.1", name)
#define OPENCL(name) REAL("libOpenCL.so.1", name)

static int is_quirk(const char* name) { return strcmp(getenv("QUIRK"), name) == 0; }

enum {
  LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
  MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
  CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT
};
static const VkPhysicalDeviceMemoryProperties kinds = {
    4,
    {{LOCAL, 0}, {MAPPABLE, 1}, {LOCAL | MAPPABLE, 2}, {MAPPABLE | CACHED, 1}},
    3,
    {{8 << 20, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {490 << 20, 0}, {8 << 20, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};

TENON_EXPORT void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  VULKAN(vkGetPhysicalDeviceProperties2)(device, all);
  all->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
}

TENON_EXPORT void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t* count,
                                                           VkQueueFamilyProperties* out) {
  VULKAN(vkGetPhysicalDeviceQueueFamilyProperties)(device, count, out);
  for (uint32_t i = 0; out != NULL && i < *count && is_quirk("no_timestamps"); ++i) out[i].timestampValidBits = 0;
}

/* The counter wraps around on the way. */
TENON_EXPORT VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                            size_t bytes, void* out, VkDeviceSize stride, VkQueryResultFlags flags) {
  if (is_quirk("no_timestamps")) abort();
  const VkResult result = VULKAN(vkGetQueryPoolResults)(device, pool, first, count, bytes, out, stride, flags);
  for (uint64_t i = 0; i < count && is_quirk("slow_clock"); ++i) ((uint64_t*)out)[i] = (i - 2) * 1000000000;
  return result;
}

TENON_EXPORT cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info which, size_t bytes, void* out,
                                            size_t* written) {
  const cl_int result = OPENCL(clGetEventProfilingInfo)(event, which, bytes, out, written);
  if (is_quirk("slow_clock")) *(cl_ulong*)out = which == CL_PROFILING_COMMAND_END ? 1000000007 : 7;
  return result;
}

TENON_EXPORT void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* out) {
  (void)device;
  *out = kinds;
}

TENON_EXPORT void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device,
                                                       VkPhysicalDeviceMemoryProperties2* out) {
  vkGetPhysicalDeviceMemoryProperties(device, &out->memoryProperties);
}

TENON_EXPORT void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* out) {
  VULKAN(vkGetBufferMemoryRequirements)(device, buffer, out);
  out->memoryTypeBits = (1U << kinds.memoryTypeCount) - 1;
}

/* Nothing that is freed is counted back, which only fills the small heaps sooner. */
TENON_EXPORT VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                                       const VkAllocationCallbacks* own, VkDeviceMemory* out) {
  static atomic_ullong used[VK_MAX_MEMORY_HEAPS];
  const uint32_t heap = kinds.memoryTypes[info->memoryTypeIndex].heapIndex;
  used[heap] += info->allocationSize;
  if (used[heap] > kinds.memoryHeaps[heap].size) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkMemoryAllocateInfo real = *info;
  real.memoryTypeIndex = 0;
  return VULKAN(vkAllocateMemory)(device, &real, own, out);
}

TENON_EXPORT cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* offset,
                                           const size_t* global, const size_t* local, cl_uint count,
                                           const cl_event* after, cl_event* event) {
  cl_uint buffers = 0;
  OPENCL(clGetKernelInfo)(kernel, CL_KERNEL_NUM_ARGS, sizeof buffers, &buffers, NULL);
  if (is_quirk("hung") || (is_quirk("low_memory") && buffers != 0)) return CL_OUT_OF_RESOURCES;
  return OPENCL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, after, event);
}
/* NOLINTEND(concurrency-mt-unsafe, readability-inconsistent-declaration-parameter-name) */
