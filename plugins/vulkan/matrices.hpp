// Cooperative matrices: whether a device has a kind that suits our kernel, and what enables them.
#pragma once

#include <array>
#include <optional>

#include "api.hpp"

namespace tenon::vulkan {

// The constants that follow a kernel's own. An f16 matrix of m by k times one of k by n is added to an f32 one.
struct MatrixSizes {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
  uint32_t subgroup = 0;
};

inline constexpr std::array kMatrixExtensions{"VK_KHR_cooperative_matrix", VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME,
                                              VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME,
                                              VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME};

// A chain of what the kernel needs, all switched on.
class MatrixFeatures {
 public:
  MatrixFeatures() = default;
  MatrixFeatures(const MatrixFeatures&) = delete;
  MatrixFeatures& operator=(const MatrixFeatures&) = delete;
  ~MatrixFeatures() = default;

  void* chain() { return &matrices_; }
  bool has_all() const;

 private:
  // VkPhysicalDeviceCooperativeMatrixFeaturesKHR, which Debian 12's headers lack.
  struct Matrices {
    int32_t type = 1000506000;
    void* next = nullptr;
    VkBool32 available = VK_TRUE;
    VkBool32 robust = VK_FALSE;
  };

  VkPhysicalDeviceSubgroupSizeControlFeatures sizes_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
                                                     nullptr, VK_TRUE, VK_TRUE};
  VkPhysicalDeviceShaderFloat16Int8Features halves_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
                                                    &sizes_, VK_TRUE};
  VkPhysicalDeviceVulkanMemoryModelFeatures model_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
                                                   &halves_, VK_TRUE};
  Matrices matrices_{.next = &model_};
};

// The device must have kMatrixExtensions. `subgroup` is the size of its subgroups.
std::optional<MatrixSizes> find_matrix_sizes(VkInstance instance, VkPhysicalDevice device, uint32_t subgroup);

}  // namespace tenon::vulkan
