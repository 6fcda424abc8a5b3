// The part of a backend that is the same for each GPU API.
#pragma once

#include "gpu_device.hpp"
#include "tenon/sdk/extensions.hpp"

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
  static constexpr bool kHasBuffers = true;

  explicit GpuBackend(sdk::Services services);

  std::vector<sdk::DeviceInfo> list_devices() final;
  std::unique_ptr<sdk::Device> open_device(const sdk::OpenArgs& args) final;
  const void* get_extension(std::string_view name, uint32_t revision) noexcept final;

  virtual sdk::DriverList list_drivers() = 0;
  virtual void select_driver(const std::string& name) = 0;

  void borrow_context(const tenon_native_context& context) { lent_ = &context; }

 protected:
  // Called once. Equal ids are told apart afterwards.
  virtual std::vector<FoundDevice> find_devices() = 0;

  sdk::Services services() const { return services_; }

  // NULL unless the app has lent a context.
  const tenon_native_context* lent() const { return lent_; }

  template <class Handles>
  Handles lent_handles() const {
    const auto* handles = static_cast<const Handles*>(lent_->handles);
    if (handles->struct_size < sizeof(Handles))
      sdk::invalid("the lent handles have ", handles->struct_size, " bytes; expected at least ", sizeof(Handles));
    return *handles;
  }

 private:
  const std::vector<FoundDevice>& found();

  sdk::Services services_;
  sdk::OptionTable options_;
  const tenon_native_context* lent_ = nullptr;
  std::mutex mutex_;
  std::optional<std::vector<FoundDevice>> found_;
};

}  // namespace tenon::gpu
