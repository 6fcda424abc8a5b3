// The Vulkan backend: an instance, and its devices.
#include <set>

#include "device.hpp"
#include "drivers.hpp"

namespace tenon::vulkan {
namespace {

VkInstance create_instance() {
  const auto extensions = list_of<VkExtensionProperties>(
      [](uint32_t* count, auto list) { vkEnumerateInstanceExtensionProperties(nullptr, count, list); });
  // Without this the loader hides drivers such as MoltenVK.
  const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  const bool portable = std::ranges::any_of(
      extensions, [&](const auto& each) { return std::string_view(portability) == each.extensionName; });
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Tenon", .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .flags = portable ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
      .pApplicationInfo = &application,
      .enabledExtensionCount = portable ? 1U : 0U,
      .ppEnabledExtensionNames = &portability};
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) sdk::fail(TENON_NOT_FOUND, "no Vulkan driver is installed");
  check(result, "vkCreateInstance");
  return instance;
}

class VulkanBackend final : public gpu::GpuBackend {
 public:
  static constexpr const char* kVersion = TENON_GPU_VERSION;
  static constexpr int32_t kDefaultPriority = 30;

  using GpuBackend::GpuBackend;

  sdk::DriverList list_drivers() override { return vulkan::list_drivers(); }
  void select_driver(const std::string& name) override { vulkan::select_driver(name); }

 private:
  struct Destroy {
    void operator()(VkInstance instance) const { vkDestroyInstance(instance, nullptr); }
  };

  gpu::FoundDevice found_device(const PhysicalDevice& physical) const {
    const auto open = [physical, host = services()](const sdk::OpenArgs& args) {
      PhysicalDevice allowed = physical;
      if (!args.allows("cooperative_matrix")) allowed.adapter.limits.matrices.clear();
      if (!args.allows("integer_dot")) allowed.adapter.limits.integer_dots = gpu::IntegerDots::kNone;
      if (!args.allows("host_memory")) allowed.import_alignment = 0;
      return std::make_unique<Device>(allowed, host,
                                      !physical.adapter.limits.is_discrete && args.allows("unified_memory"));
    };
    return {physical.adapter, open, physical.problem};
  }

  std::vector<gpu::FoundDevice> find_devices() override {
    if (lent() != nullptr) return {found_device(describe_lent(*lent(), lent_handles<tenon_vulkan_handles>()))};
    instance_.reset(create_instance());
    std::vector<gpu::FoundDevice> found;
    // The loader lists a device once for each manifest that names its driver.
    std::set<std::pair<std::string, sdk::Properties>> seen;
    // The loader reports a failure when its drivers have no device between them; the count is then zero.
    for (VkPhysicalDevice handle : list_of<VkPhysicalDevice>([&](uint32_t* count, auto list) {
           if (vkEnumeratePhysicalDevices(instance_.get(), count, list) < VK_SUCCESS) *count = 0;
         })) {
      const PhysicalDevice physical = describe(instance_.get(), handle);
      if (physical.location.empty() || seen.emplace(physical.location, physical.adapter.info.facts).second)
        found.push_back(found_device(physical));
    }
    if (found.empty()) sdk::fail(TENON_NOT_FOUND, "the Vulkan drivers have no device");
    return found;
  }

  std::unique_ptr<VkInstance_T, Destroy> instance_;
};

}  // namespace
}  // namespace tenon::vulkan

TENON_DEFINE_PLUGIN(tenon::vulkan::VulkanBackend)
