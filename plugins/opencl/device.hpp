// An opened device.
#pragma once

#include "adapters.hpp"

namespace tenon::opencl {

std::unique_ptr<gpu::Driver> open_driver(const PhysicalDevice& physical, sdk::Services services, bool unified_memory);

}  // namespace tenon::opencl
