/* A driver for the real OpenCL and Vulkan loaders that fails as FAKE_DRIVER says: crash or hang while it is listed, and
 * for Vulkan also lost (at any submission) or ID:VERSION (a driver's id and packed version). Otherwise it is lavapipe.
 *
 * After "gpu " it calls itself an integrated GPU, and is lost, slow or hung at any submission, miscompiles sqrt, or
 * drops the workgroups past 1,024. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#include "tenon/abi/base.h"

static const char* mode(void) {
  const char* value = getenv("FAKE_DRIVER");
  return value != NULL ? value : "";
}

static void fail_while_listed(void) {
  if (strcmp(mode(), "crash") == 0) (void)raise(SIGSEGV);
  while (strcmp(mode(), "hang") == 0) pause();
}

TENON_EXPORT int32_t clIcdGetPlatformIDsKHR(uint32_t room, void** platforms, uint32_t* count) {
  (void)room;
  (void)platforms;
  fail_while_listed();
  if (count != NULL) *count = 0;
  return -1001;
}

TENON_EXPORT int32_t clGetPlatformInfo(void) { return -32; }

TENON_EXPORT void* clGetExtensionFunctionAddress(const char* name) {
  (void)name;
  return (void*)clIcdGetPlatformIDsKHR;
}

static void* lavapipe(const char* name) { return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name); }

static PFN_vkGetDeviceProcAddr real_device_function;
static PFN_vkGetPhysicalDeviceProperties2 real_properties;

static VkResult lose_device(void) { return VK_ERROR_DEVICE_LOST; }

static int is_gpu_with(const char* fault) { return strncmp(mode(), "gpu ", 4) == 0 && strcmp(mode() + 4, fault) == 0; }

static PFN_vkQueueSubmit real_submit;
static PFN_vkCmdDispatch real_dispatch;
static PFN_vkCreateShaderModule real_compile;

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* work, VkFence fence) {
  while (is_gpu_with("hang")) pause();
  if (is_gpu_with("slow")) usleep(500000);
  return real_submit(queue, count, work, fence);
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  real_dispatch(commands, is_gpu_with("drop") && x > 1024 ? 1024 : x, y, z);
}

/* In SPIR-V's OpExtInst, GLSL's Sqrt and InverseSqrt become Exp. */
static VkResult compile(VkDevice device, const VkShaderModuleCreateInfo* given, const VkAllocationCallbacks* allocator,
                        VkShaderModule* out) {
  VkShaderModuleCreateInfo info = *given;
  uint32_t* code = memcpy(malloc(info.codeSize), info.pCode, info.codeSize);
  VkResult result = VK_SUCCESS;
  for (size_t i = 5; is_gpu_with("sqrt") && i < info.codeSize / 4; i += code[i] >> 16) {
    if ((code[i] & 0xffff) == 12 && (code[i + 4] == 31 || code[i + 4] == 32)) code[i + 4] = 27;
  }
  info.pCode = code;
  result = real_compile(device, &info, allocator, out);
  free(code);
  return result;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  const PFN_vkVoidFunction real = real_device_function(device, name);
  if (strcmp(name, "vkQueueSubmit") == 0) {
    real_submit = (PFN_vkQueueSubmit)real;
    return strstr(mode(), "lost") != NULL ? (PFN_vkVoidFunction)lose_device : (PFN_vkVoidFunction)submit;
  }
  if (strcmp(name, "vkCmdDispatch") == 0) {
    real_dispatch = (PFN_vkCmdDispatch)real;
    return (PFN_vkVoidFunction)dispatch;
  }
  if (strcmp(name, "vkCreateShaderModule") != 0) return real;
  real_compile = (PFN_vkCreateShaderModule)real;
  return (PFN_vkVoidFunction)compile;
}

static void properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  char* rest = NULL;
  const VkDriverId id = (VkDriverId)strtoul(mode(), &rest, 10);
  real_properties(device, all);
  if (strncmp(mode(), "gpu", 3) == 0) {
    all->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    memcpy(all->properties.deviceName, "Fake Graphics", sizeof "Fake Graphics");
  }
  if (*rest != ':') return;
  all->properties.driverVersion = (uint32_t)strtoul(rest + 1, NULL, 10);
  for (VkBaseOutStructure* part = all->pNext; part != NULL; part = part->pNext) {
    if (part->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES)
      ((VkPhysicalDeviceDriverProperties*)part)->driverID = id;
  }
}

TENON_EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  if (*version > 3) *version = 3;
  return ((VkResult(*)(uint32_t*))lavapipe("vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}

TENON_EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction real = ((PFN_vkGetInstanceProcAddr)lavapipe("vk_icdGetInstanceProcAddr"))(instance, name);
  if (strcmp(name, "vkEnumeratePhysicalDevices") == 0) fail_while_listed();
  if (real != NULL && strcmp(name, "vkGetDeviceProcAddr") == 0) {
    real_device_function = (PFN_vkGetDeviceProcAddr)real;
    return (PFN_vkVoidFunction)device_function;
  }
  if (real != NULL && strcmp(name, "vkGetPhysicalDeviceProperties2") == 0) {
    real_properties = (PFN_vkGetPhysicalDeviceProperties2)real;
    return (PFN_vkVoidFunction)properties;
  }
  return real;
}
