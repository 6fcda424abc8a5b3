// The OpenCL backend.
#include <fstream>

#include "device.hpp"

namespace tenon::opencl {
namespace {

class OpenClBackend final : public gpu::GpuBackend {
 public:
  static constexpr const char* kVersion = TENON_GPU_VERSION;
  static constexpr int32_t kDefaultPriority = 20;

  using GpuBackend::GpuBackend;

  // Libraries that the user names outright are left to the loader.
  sdk::DriverList list_drivers() override {
    if (!gpu::kDriversHaveManifests) return {};
    gpu::ManifestSearch search;
    const std::string usual = search.paths_in("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors").at(0);
    const std::string place = search.paths_in("OCL_ICD_VENDORS", usual).at(0);
    if (search.paths_in("OCL_ICD_FILENAMES").empty() && place.find(".so") == std::string::npos)
      search.add(place, ".icd");
    return search.take();
  }

  // The first variable is for ocl-icd's loader, and the second for that of Khronos.
  void select_driver(const std::string& name) override {
    std::string library;
    std::getline(std::ifstream(name), library);
    gpu::set_variable("OCL_ICD_VENDORS", name);
    gpu::set_variable("OCL_ICD_FILENAMES", library);
  }

 private:
  std::vector<gpu::FoundDevice> find_devices() override {
    std::vector<gpu::FoundDevice> found;
    for (const PhysicalDevice& physical :
         lent() != nullptr ? std::vector{describe_lent(*lent(), lent_handles<tenon_opencl_handles>())}
                           : find_all_devices()) {
      const auto open = [physical, host = services()](const sdk::OpenArgs& args) {
        return open_driver(physical, host, !physical.adapter.limits.is_discrete && args.allows("unified_memory"));
      };
      found.push_back({physical.adapter, open, physical.problem});
    }
    if (found.empty()) sdk::fail(TENON_NOT_FOUND, "the OpenCL drivers have no device");
    return found;
  }
};

}  // namespace
}  // namespace tenon::opencl

TENON_DEFINE_PLUGIN(tenon::opencl::OpenClBackend)
