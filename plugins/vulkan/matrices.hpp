// Cooperative matrices: the shapes of a device that suit our kernels, and what enables them. With headers that are
// older than the extension, no device has any.
#pragma once

#include "api.hpp"
#include "device/driver.hpp"

namespace tenon::vulkan {

inline constexpr std::array kMatrixExtensions{"VK_KHR_cooperative_matrix", VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME,
                                              VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME,
                                              VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME};

// A chain of what the kernels need, all switched on.
class MatrixFeatures {
 public:
  explicit MatrixFeatures(void* next = nullptr) { sizes_.pNext = next; }
  MatrixFeatures(const MatrixFeatures&) = delete;
  MatrixFeatures& operator=(const MatrixFeatures&) = delete;
  ~MatrixFeatures() = default;

  void* chain() { return &model_; }
  bool has_all() const;

 private:
  VkPhysicalDeviceSubgroupSizeControlFeatures sizes_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
                                                     nullptr, VK_TRUE, VK_TRUE};
#if defined(VK_KHR_cooperative_matrix)
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR, &sizes_, VK_TRUE};
  VkPhysicalDeviceShaderFloat16Int8Features halves_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
                                                    &matrices_, VK_TRUE};
#else
  VkPhysicalDeviceShaderFloat16Int8Features halves_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
                                                    &sizes_};
#endif
  VkPhysicalDeviceVulkanMemoryModelFeatures model_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
                                                   &halves_, VK_TRUE,
                                                   VK_TRUE};  // the second is for the other kernels' atomics
};

// The largest first. The device must have kMatrixExtensions.
std::vector<gpu::MatrixShape> find_matrix_shapes(VkInstance instance, VkPhysicalDevice device);

}  // namespace tenon::vulkan
