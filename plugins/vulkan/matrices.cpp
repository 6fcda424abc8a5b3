#include "matrices.hpp"

namespace tenon::vulkan {
namespace {

// VkCooperativeMatrixPropertiesKHR. Its enums have the values of NVIDIA's earlier extension.
struct MatrixKind {
  int32_t type = 1000506001;
  void* next = nullptr;
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
  std::array<int32_t, 4> elements{};  // of A, B, C and the result
  VkBool32 saturates = VK_FALSE;
  int32_t scope = 0;
};

// Enough for the larger kernel's tile, and one matrix of sums for each subgroup.
constexpr uint32_t kSharedBytes = 32 << 10;

bool suits(const MatrixKind& kind, uint32_t subgroup) {
  constexpr std::array<int32_t, 4> kElements{VK_COMPONENT_TYPE_FLOAT16_NV, VK_COMPONENT_TYPE_FLOAT16_NV,
                                             VK_COMPONENT_TYPE_FLOAT32_NV, VK_COMPONENT_TYPE_FLOAT32_NV};
  const auto is_side = [](uint32_t size) { return size == 8 || size == 16; };
  return kind.scope == VK_SCOPE_SUBGROUP_NV && kind.elements == kElements && kind.saturates == VK_FALSE &&
         is_side(kind.m) && is_side(kind.n) && is_side(kind.k) && kind.m * kind.n <= 8 * subgroup;
}

}  // namespace

bool MatrixFeatures::has_all() const {
  return (matrices_.available & model_.vulkanMemoryModel & halves_.shaderFloat16 & sizes_.subgroupSizeControl &
          sizes_.computeFullSubgroups) != 0;
}

std::optional<MatrixSizes> find_matrix_sizes(VkInstance instance, VkPhysicalDevice device, uint32_t subgroup) {
  MatrixFeatures features;
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, features.chain()};
  vkGetPhysicalDeviceFeatures2(device, &all);
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device, &properties);
  const auto get_kinds = reinterpret_cast<VkResult(VKAPI_PTR*)(VkPhysicalDevice, uint32_t*, MatrixKind*)>(
      vkGetInstanceProcAddr(instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  if (get_kinds == nullptr || !features.has_all() || subgroup > 64 ||
      properties.limits.maxComputeSharedMemorySize < kSharedBytes) {
    return std::nullopt;
  }
  std::optional<MatrixSizes> largest;
  for (const MatrixKind& kind : list_of<MatrixKind>([&](uint32_t* count, auto list) {
         if (get_kinds(device, count, list) < VK_SUCCESS) *count = 0;
       })) {
    if (!suits(kind, subgroup) || (largest && largest->m * largest->n * largest->k >= kind.m * kind.n * kind.k))
      continue;
    largest = {kind.m, kind.n, kind.k, subgroup};
  }
  return largest;
}

}  // namespace tenon::vulkan
