#include "adapters.hpp"

#include <thread>

#include "shaders.hpp"

namespace tenon::vulkan {
namespace {

std::string driver_name(VkDriverId id) {
  static constexpr auto kNames = std::to_array<const char*>({"amd_proprietary",
                                                             "amd_open_source",
                                                             "mesa_radv",
                                                             "nvidia_proprietary",
                                                             "intel_proprietary_windows",
                                                             "intel_open_source_mesa",
                                                             "imagination_proprietary",
                                                             "qualcomm_proprietary",
                                                             "arm_proprietary",
                                                             "google_swiftshader",
                                                             "ggp_proprietary",
                                                             "broadcom_proprietary",
                                                             "mesa_llvmpipe",
                                                             "moltenvk",
                                                             "coreavi_proprietary",
                                                             "juice_proprietary",
                                                             "verisilicon_proprietary",
                                                             "mesa_turnip",
                                                             "mesa_v3dv",
                                                             "mesa_panvk",
                                                             "samsung_proprietary",
                                                             "mesa_venus",
                                                             "mesa_dozen",
                                                             "mesa_nvk",
                                                             "imagination_open_source_mesa",
                                                             "mesa_honeykrisp"});
  const auto index = static_cast<size_t>(id) - 1;
  return index < kNames.size() ? kNames.at(index) : sdk::concat("driver_", static_cast<int>(id));
}

const char* type_name(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return "discrete_gpu";
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return "integrated_gpu";
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return "virtual_gpu";
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return "cpu";
    default: return "accelerator";
  }
}

// The properties of a Vulkan 1.1 device. Those of an extension that it lacks stay zero.
struct Properties {
  VkPhysicalDeviceProperties2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceMaintenance3Properties allocation{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
  VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDevicePCIBusInfoPropertiesEXT pci{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCorePropertiesAMD amd{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
  VkPhysicalDeviceFloatControlsProperties floats{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceExternalMemoryHostPropertiesEXT imports{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT};
  VkPhysicalDeviceShaderIntegerDotProductProperties dots{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_PROPERTIES};
  VkPhysicalDeviceMemoryProperties2 memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2};
  VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
  std::vector<VkExtensionProperties> extensions;

  explicit Properties(VkPhysicalDevice device) {
    vkGetPhysicalDeviceProperties(device, &core.properties);
    if (core.properties.apiVersion < VK_API_VERSION_1_1) return;
    extensions = list_of<VkExtensionProperties>([&](uint32_t* count, auto list) {
      TENON_CHECK(vkEnumerateDeviceExtensionProperties, device, nullptr, count, list);
    });
    const auto ask = [](auto& first, auto& more) { more.pNext = std::exchange(first.pNext, &more); };
    ask(core, subgroups);
    ask(core, allocation);
    ask(core, ids);
    if (has(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) ask(core, driver);
    if (has(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) ask(core, pci);
    if (has(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) ask(core, nvidia);
    if (has(VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME)) ask(core, amd);
    if (has(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME)) ask(core, floats);
    if (has(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME)) ask(core, imports);
    if (has(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME)) ask(core, dots);
    if (has(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) ask(memory, budget);
    vkGetPhysicalDeviceProperties2(device, &core);
    vkGetPhysicalDeviceMemoryProperties2(device, &memory);
  }

  bool has(std::string_view name) const {
    return std::ranges::any_of(extensions,
                               [&](const VkExtensionProperties& each) { return name == each.extensionName; });
  }

  // 0 if the driver doesn't tell.
  int64_t compute_units() const {
    return nvidia.shaderSMCount +
           int64_t{amd.shaderEngineCount} * amd.shaderArraysPerEngineCount * amd.computeUnitsPerShaderArray;
  }

  // The size and the budget of the device's memory: a card's largest heap, and all the heaps of one that shares the
  // host's. AMD's drivers for Windows call only the firmware's small share of that local.
  std::pair<uint64_t, uint64_t> heap() const {
    std::pair<uint64_t, uint64_t> largest;
    std::pair<uint64_t, uint64_t> all;
    for (uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; ++i) {
      const VkMemoryHeap& each = memory.memoryProperties.memoryHeaps[i];
      const std::pair<uint64_t, uint64_t> own(each.size, budget.heapBudget[i] != 0 ? budget.heapBudget[i] : each.size);
      if ((each.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest = std::max(largest, own);
      all = {all.first + own.first, all.second + own.second};
    }
    return is_integrated() ? all : largest;
  }

  bool is_integrated() const { return core.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU; }

  // Where it sits in the machine, which unlike a UUID no two GPUs share. Empty if the driver doesn't tell.
  std::string location() const {
    if (core.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return "cpu";
    if (has(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME))
      return sdk::concat(std::array{pci.pciDomain, pci.pciBus, pci.pciDevice, pci.pciFunction});
    return ids.deviceLUIDValid == VK_TRUE ? sdk::concat(ids.deviceLUID, ids.deviceNodeMask) : "";
  }
};

gpu::Limits limits_of(const Properties& all) {
  const VkPhysicalDeviceLimits& given = all.core.properties.limits;
  const VkPhysicalDeviceType type = all.core.properties.deviceType;
  gpu::Limits limits{
      .buffer_bytes = given.maxStorageBufferRange,
      .allocation_bytes = all.allocation.maxMemoryAllocationSize,
      .memory_bytes = all.heap().second,
      .alignment = std::max(given.minStorageBufferOffsetAlignment, given.minUniformBufferOffsetAlignment),
      .group_count = std::min<uint32_t>(given.maxComputeWorkGroupCount[0], INT32_MAX),
      .group_size = std::min(given.maxComputeWorkGroupInvocations, given.maxComputeWorkGroupSize[0]),
      .shared_bytes = given.maxComputeSharedMemorySize,
      .compute_units = all.compute_units(),
      // A software driver takes a good part of a second over a pipeline.
      .least_specialized_flops = type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1e6 : 0,
      .is_cpu = type == VK_PHYSICAL_DEVICE_TYPE_CPU,
      .is_discrete = type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
      .has_subgroups = (all.subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0 &&
                       (all.subgroups.supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) != 0};
  limits.subgroup_size = all.subgroups.subgroupSize;
  limits.binding_count = std::min<size_t>(size_t{given.maxPerStageDescriptorStorageBuffers} + 1, gpu::kMostBindings);
  // A device that has the extension has its feature.
  if (all.has(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME)) {
    const bool is_native = all.dots.integerDotProduct4x8BitPackedSignedAccelerated == VK_TRUE;
    limits.integer_dots = is_native ? gpu::IntegerDots::kNative : gpu::IntegerDots::kEmulated;
  }
  // The count only guides a first choice of tile, so a guess serves.
  if (limits.compute_units == 0) limits.compute_units = limits.is_discrete ? 32 : 8;
  if (limits.is_cpu) limits.compute_units = std::max(std::thread::hardware_concurrency(), 1U);
  return limits;
}

sdk::Properties facts_of(const Properties& all, const gpu::Limits& limits) {
  const VkPhysicalDeviceProperties& core = all.core.properties;
  const uint32_t api = core.apiVersion;
  sdk::Properties facts{{"device_type", type_name(core.deviceType)},
                        {"device_name", core.deviceName},
                        {"vendor", gpu::vendor_name(core.vendorID)},
                        {"vendor_id", sdk::concat(core.vendorID)},
                        {"device_id", sdk::concat(core.deviceID)},
                        {"driver_version", driver_version(core.driverVersion, all.driver.driverID, core.vendorID)},
                        {"api_version", sdk::concat(VK_API_VERSION_MAJOR(api), '.', VK_API_VERSION_MINOR(api), '.',
                                                    VK_API_VERSION_PATCH(api))},
                        {"memory_mb", sdk::concat(all.heap().first >> 20)},
                        {"features", sdk::concat("fp16", limits.has_subgroups ? " subgroups" : "",
                                                 limits.matrices.empty() ? "" : " cooperative_matrix",
                                                 limits.integer_dots != gpu::IntegerDots::kNone ? " integer_dot" : "",
                                                 all.imports.minImportedHostPointerAlignment != 0 ? " host_memory" : "",
                                                 limits.is_discrete ? "" : " unified_memory")}};
  if (all.driver.driverID != 0)
    facts.insert({{"driver_name", driver_name(all.driver.driverID)}, {"driver_info", all.driver.driverInfo}});
  if (all.compute_units() != 0) facts["compute_units"] = sdk::concat(all.compute_units());
  for (const uint8_t byte : all.ids.deviceUUID) facts["uuid"] += gpu::hexadecimal(byte, 2);
  return facts;
}

std::vector<VkQueueFamilyProperties> families_of(VkPhysicalDevice device) {
  return list_of<VkQueueFamilyProperties>(
      [&](uint32_t* count, auto list) { vkGetPhysicalDeviceQueueFamilyProperties(device, count, list); });
}

// A queue that can't draw doesn't wait behind the desktop's frames.
std::optional<uint32_t> compute_family(VkPhysicalDevice device) {
  const auto families = families_of(device);
  std::optional<uint32_t> found;
  for (uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) return i;
    found = found.value_or(i);
  }
  return found;
}

}  // namespace

std::string driver_version(uint32_t packed, VkDriverId driver, uint32_t vendor) {
  if (driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY || (driver == 0 && vendor == 0x10de)) {
    return sdk::concat(packed >> 22, '.', packed >> 14 & 0xff, '.', packed >> 6 & 0xff, '.', packed & 0x3f);
  }
  if (driver == VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS) return sdk::concat(packed >> 14, '.', packed & 0x3fff);
  if (driver == VK_DRIVER_ID_MOLTENVK) return sdk::concat(packed / 10000, '.', packed / 100 % 100, '.', packed % 100);
  return sdk::concat(packed >> 22, '.', packed >> 12 & 0x3ff, '.', packed & 0xfff);
}

PhysicalDevice describe(VkInstance instance, VkPhysicalDevice device, bool allows_matrices) {
  const Properties all(device);
  const VkPhysicalDeviceProperties& core = all.core.properties;
  const std::optional<uint32_t> family = compute_family(device);
  PhysicalDevice found{device, family.value_or(0), all.has("VK_KHR_portability_subset")};
  found.adapter.limits = limits_of(all);
  found.is_integrated = all.is_integrated();
  found.location = all.location();
  found.preserves_specials = all.floats.shaderSignedZeroInfNanPreserveFloat32 == VK_TRUE;
  found.import_alignment = all.imports.minImportedHostPointerAlignment;
  // Intel's kernel drivers only pin pages at a submission, where a refusal would lose the device.
  found.may_import_inputs = all.driver.driverID != VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA;
  if (allows_matrices && !shader_words("product_matrix").empty() &&
      (all.subgroups.supportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT) != 0 &&
      std::ranges::all_of(kMatrixExtensions, [&](const char* name) { return all.has(name); })) {
    found.adapter.limits.matrices = find_matrix_shapes(instance, device);
  }
  found.adapter.info.facts = facts_of(all, found.adapter.limits);

  // Unlike a UUID, these outlast a driver update.
  std::string& id = found.adapter.info.id;
  id = sdk::concat(gpu::hexadecimal(core.vendorID, 4), '-', gpu::hexadecimal(core.deviceID, 4));
  if (all.has(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) id += sdk::concat("-bus", all.pci.pciBus);
  if (all.driver.driverID != 0) id += '-' + driver_name(all.driver.driverID);

  if (core.limits.maxPerStageDescriptorStorageBuffers < 8) found.problem = "a shader can't have eight buffers";
  if (!family) found.problem = "the device has no compute queue";
  if (core.apiVersion < VK_API_VERSION_1_1) found.problem = "the device has Vulkan 1.0, and Tenon needs 1.1";
  return found;
}

PhysicalDevice describe_lent(const tenon_native_context& lent, const tenon_vulkan_handles& handles) {
  for (const auto& [handle, name] : {std::pair(handles.instance, "instance"),
                                     {handles.physical_device, "physical device"},
                                     {handles.device, "device"},
                                     {handles.queue, "queue"}}) {
    if (handle == nullptr) sdk::invalid("the lent ", name, " is NULL");
  }
  const auto is_enabled = [&](const char* feature) {
    return sdk::concat(' ', lent.enabled_features, ' ').find(sdk::concat(' ', feature, ' ')) != std::string::npos;
  };
  PhysicalDevice found =
      describe(static_cast<VkInstance>(handles.instance), static_cast<VkPhysicalDevice>(handles.physical_device),
               is_enabled("cooperative_matrix"));
  found.preserves_specials &= is_enabled("float_controls");
  if (!is_enabled("integer_dot")) found.adapter.limits.integer_dots = gpu::IntegerDots::kNone;
  found.import_alignment = 0;
  const auto families = families_of(found.handle);
  if (handles.queue_family >= families.size() ||
      (families[handles.queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0)
    sdk::invalid("the lent queue's family, ", handles.queue_family, ", can't compute");
  found.queue_family = handles.queue_family;
  found.lent = &lent;
  found.lent_device = static_cast<VkDevice>(handles.device);
  found.lent_queue = static_cast<VkQueue>(handles.queue);
  return found;
}

}  // namespace tenon::vulkan
