#include "matrices.hpp"

#include <bit>

namespace tenon::vulkan {

#if defined(VK_KHR_cooperative_matrix)
namespace {

// Kernels stage factors in units of eight.
bool suits(const VkCooperativeMatrixPropertiesKHR& kind) {
  const auto is_side = [](uint32_t size, uint32_t least) {
    return std::has_single_bit(size) && size >= least && size <= 64;
  };
  return kind.scope == VK_SCOPE_SUBGROUP_KHR && kind.saturatingAccumulation == VK_FALSE &&
         kind.AType == VK_COMPONENT_TYPE_FLOAT16_KHR && kind.BType == VK_COMPONENT_TYPE_FLOAT16_KHR &&
         kind.CType == VK_COMPONENT_TYPE_FLOAT32_KHR && kind.ResultType == VK_COMPONENT_TYPE_FLOAT32_KHR &&
         is_side(kind.MSize, 1) && is_side(kind.NSize, 8) && is_side(kind.KSize, 8);
}

}  // namespace

bool MatrixFeatures::has_all() const {
  return (matrices_.cooperativeMatrix & model_.vulkanMemoryModel & model_.vulkanMemoryModelDeviceScope &
          halves_.shaderFloat16 & sizes_.subgroupSizeControl & sizes_.computeFullSubgroups) != 0;
}

std::vector<gpu::MatrixShape> find_matrix_shapes(VkInstance instance, VkPhysicalDevice device) {
  MatrixFeatures features;
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, features.chain()};
  vkGetPhysicalDeviceFeatures2(device, &all);
  const auto get_kinds = reinterpret_cast<PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR>(
      vkGetInstanceProcAddr(instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  std::vector<gpu::MatrixShape> shapes;
  if (get_kinds == nullptr || !features.has_all()) return shapes;
  for (const auto& kind :
       list_of<VkCooperativeMatrixPropertiesKHR>([&](uint32_t* count, VkCooperativeMatrixPropertiesKHR* list) {
         if (list != nullptr)
           std::fill_n(list, *count,
                       VkCooperativeMatrixPropertiesKHR{VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR});
         if (get_kinds(device, count, list) < VK_SUCCESS) *count = 0;
       })) {
    if (suits(kind)) shapes.push_back({kind.MSize, kind.NSize, kind.KSize});
  }
  std::ranges::stable_sort(shapes, std::greater(),
                           [](const gpu::MatrixShape& each) { return each.rows * each.columns * each.depth; });
  return shapes;
}
#else
bool MatrixFeatures::has_all() const { return false; }

std::vector<gpu::MatrixShape> find_matrix_shapes(VkInstance /*instance*/, VkPhysicalDevice /*device*/) { return {}; }
#endif

}  // namespace tenon::vulkan
