// The part of a backend that is the same for each GPU API.
#pragma once

#include "manifests.hpp"
#include "program.hpp"

namespace tenon::gpu {

// The short name for a PCI or Khronos vendor id, or else the id itself.
std::string vendor_name(uint32_t id);

// "10de"
std::string hexadecimal(uint32_t number, size_t digits);

struct FoundDevice {
  Adapter adapter;
  OpenDriver open;
  std::string problem;  // why it can't be used
};

class GpuBackend : public sdk::Backend {
 public:
  explicit GpuBackend(sdk::Services services) : services_(services) {}

  std::vector<sdk::DeviceInfo> list_devices() final;
  std::unique_ptr<sdk::Device> open_device(const sdk::OpenArgs& args) final;
  const void* get_extension(std::string_view name, uint32_t revision) noexcept final;

  virtual sdk::DriverList list_drivers() = 0;
  virtual void select_driver(const std::string& name) = 0;

 protected:
  // Called once. Equal ids are told apart afterwards.
  virtual std::vector<FoundDevice> find_devices() = 0;

  sdk::Services services() const { return services_; }

 private:
  const std::vector<FoundDevice>& found();

  sdk::Services services_;
  sdk::OptionTable options_{declared_options()};
  std::mutex mutex_;
  std::optional<std::vector<FoundDevice>> found_;
};

}  // namespace tenon::gpu
