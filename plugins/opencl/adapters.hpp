// What an OpenCL device says of itself.
#pragma once

#include "api.hpp"
#include "backend.hpp"

namespace tenon::opencl {

struct PhysicalDevice {
  cl_platform_id platform = nullptr;
  cl_device_id handle = nullptr;
  gpu::Adapter adapter;
  std::string problem;
  std::string subgroup_language;  // the version of OpenCL C in which it has subgroups, if it does

  // If the app has lent it.
  const tenon_native_context* lent = nullptr;
  cl_context lent_context = nullptr;
  cl_command_queue lent_queue = nullptr;
};

// A platform that fails to list its devices has none. Throws if there is no platform.
std::vector<PhysicalDevice> find_all_devices();

PhysicalDevice describe_lent(const tenon_native_context& lent, const tenon_opencl_handles& handles);

}  // namespace tenon::opencl
