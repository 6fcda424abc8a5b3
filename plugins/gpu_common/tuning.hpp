// Times each product kernel on a device, once, and remembers.
#pragma once

#include "gpu.hpp"

namespace tenon::gpu {

// Those that the device can run. Never empty.
std::vector<ProductRate> tune_products(Gpu& gpu);

}  // namespace tenon::gpu
