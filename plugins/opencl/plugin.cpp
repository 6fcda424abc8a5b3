// The OpenCL backend.
#include "device.hpp"
#include "drivers.hpp"

namespace tenon::opencl {
namespace {

class OpenClBackend final : public gpu::GpuBackend {
 public:
  static constexpr const char* kVersion = TENON_GPU_VERSION;
  static constexpr int32_t kDefaultPriority = 20;

  using GpuBackend::GpuBackend;

  sdk::DriverList list_drivers() override { return opencl::list_drivers(); }
  void select_driver(const std::string& name) override { opencl::select_driver(name); }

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
