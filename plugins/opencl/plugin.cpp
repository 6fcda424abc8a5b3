// The OpenCL backend.
#include "device.hpp"

namespace tenon::opencl {
namespace {

class OpenClBackend final : public gpu::GpuBackend {
 public:
  static constexpr const char* kVersion = TENON_GPU_VERSION;
  static constexpr int32_t kDefaultPriority = 20;

  using GpuBackend::GpuBackend;

 private:
  std::vector<gpu::FoundDevice> find_devices() override {
    std::vector<gpu::FoundDevice> found;
    for (const PhysicalDevice& physical : find_all_devices()) {
      const auto open = [physical, lent = services()](const sdk::OpenArgs& args) {
        return open_driver(physical, lent, !physical.adapter.limits.is_discrete && args.allows("unified_memory"));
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
