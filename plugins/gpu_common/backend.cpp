#include "backend.hpp"

#include "kernels/product_tiles.hpp"
#include "plan/execution.hpp"

namespace tenon::gpu {

std::string vendor_name(uint32_t id) {
  switch (id) {
    case 0x1002:
    case 0x1022: return "amd";
    case 0x1010: return "imagination";
    case 0x106b: return "apple";
    case 0x10de: return "nvidia";
    case 0x13b5: return "arm";
    case 0x1414: return "microsoft";
    case 0x14e4: return "broadcom";
    case 0x5143: return "qualcomm";
    case 0x8086: return "intel";
    case 0x10005: return "mesa";
    case 0x10006: return "pocl";
    default: return "0x" + hexadecimal(id, 4);
  }
}

std::string hexadecimal(uint32_t number, size_t digits) {
  std::array<char, 8> letters{};
  const std::string text(letters.data(),
                         std::to_chars(letters.data(), letters.data() + letters.size(), number, 16).ptr);
  return std::string(digits - std::min(digits, text.size()), '0') + text;
}

GpuBackend::GpuBackend(sdk::Services services) : services_(services), options_(declared_options(tile_names())) {}

const std::vector<FoundDevice>& GpuBackend::found() {
  const std::lock_guard lock(mutex_);
  if (!found_) {
    found_ = find_devices();
    std::map<std::string, int> seen;
    for (FoundDevice& device : *found_) {
      std::string& id = device.adapter.info.id;
      if (const int copy = ++seen[id]; copy > 1) id += sdk::concat('-', copy);
    }
  }
  return *found_;
}

std::vector<sdk::DeviceInfo> GpuBackend::list_devices() {
  std::vector<sdk::DeviceInfo> devices;
  for (const FoundDevice& device : found()) devices.push_back(device.adapter.info);
  return devices;
}

std::unique_ptr<sdk::Device> GpuBackend::open_device(const sdk::OpenArgs& args) {
  for (const FoundDevice& device : found()) {
    if (device.adapter.info.id != args.id) continue;
    if (!device.problem.empty()) sdk::unsupported(device.problem);
    return make_device(device.adapter, args, services_, device.open);
  }
  sdk::fail(TENON_NOT_FOUND, "there is no device ", args.id);
}

const void* GpuBackend::get_extension(std::string_view name, uint32_t revision) noexcept {
  if (const void* options = options_.offer(name, revision)) return options;
  if (const void* drivers = sdk::offer_drivers<GpuBackend>(name, revision)) return drivers;
  if (const void* in_place = sdk::offer_in_place<shared_input>(name, revision)) return in_place;
  return sdk::offer_borrowing<GpuBackend>(name, revision);
}

}  // namespace tenon::gpu
