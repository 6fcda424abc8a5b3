/* A driver for the real OpenCL and Vulkan loaders that fails as FAKE_DRIVER says: crash or hang while it is listed, and
 * for Vulkan also lost (at any submission) or ID:VERSION (a driver's id and packed version). Otherwise it is lavapipe.
 */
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

static PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  if (strcmp(mode(), "lost") == 0 && strcmp(name, "vkQueueSubmit") == 0) return (PFN_vkVoidFunction)lose_device;
  return real_device_function(device, name);
}

static void properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  char* rest = NULL;
  const VkDriverId id = (VkDriverId)strtoul(mode(), &rest, 10);
  real_properties(device, all);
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
