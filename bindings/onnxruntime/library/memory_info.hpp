// Where memory is. A client may describe a GPU's, but only tensors in host memory can be used.
#pragma once

#include "library/api.hpp"

struct OrtMemoryInfo {
  std::string name = "Cpu";
  OrtAllocatorType allocator = OrtDeviceAllocator;
  OrtMemType use = OrtMemTypeDefault;
  OrtMemoryInfoDeviceType device = OrtMemoryInfoDeviceType_CPU;
  OrtDeviceMemoryType access = OrtDeviceMemoryType_DEFAULT;
  uint32_t vendor = 0;
  int id = 0;

  bool is_on_host() const {
    return device == OrtMemoryInfoDeviceType_CPU || access == OrtDeviceMemoryType_HOST_ACCESSIBLE;
  }
  bool has_device_of(const OrtMemoryInfo& other) const {
    return std::tie(device, access, vendor, id) == std::tie(other.device, other.access, other.vendor, other.id);
  }
  bool operator==(const OrtMemoryInfo&) const = default;
};

namespace tenon::ort {

// It lives for ever.
const OrtMemoryInfo& host_memory();

void require_host_memory(const OrtMemoryInfo& place);

}  // namespace tenon::ort
