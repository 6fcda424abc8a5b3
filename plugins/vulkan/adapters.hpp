// What a physical device says of itself.
#pragma once

#include "api.hpp"
#include "backend.hpp"
#include "matrices.hpp"

namespace tenon::vulkan {

struct PhysicalDevice {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  uint32_t queue_family = 0;
  bool is_portability_subset = false;
  gpu::Adapter adapter;
  std::string problem;
  bool is_integrated = false;       // any heap will do for it
  std::string location;             // in the machine; empty if it is unknown
  bool preserves_specials = false;  // if a kernel asks it to
  uint64_t import_alignment = 0;    // of host memory; 0 if it can import none
  bool may_import_inputs = true;    // whose pages are read-only

  // If the app has lent it.
  const tenon_native_context* lent = nullptr;
  VkDevice lent_device = VK_NULL_HANDLE;
  VkQueue lent_queue = VK_NULL_HANDLE;
};

PhysicalDevice describe(VkInstance instance, VkPhysicalDevice device, bool allows_matrices = true);
PhysicalDevice describe_lent(const tenon_native_context& lent, const tenon_vulkan_handles& handles);

// Vendors pack a driver's version in different ways. `driver` is 0 where the driver doesn't name itself.
std::string driver_version(uint32_t packed, VkDriverId driver, uint32_t vendor);

}  // namespace tenon::vulkan
