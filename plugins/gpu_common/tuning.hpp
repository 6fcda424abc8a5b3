// Times each product kernel on a device, once, and remembers.
#pragma once

#include "gpu.hpp"

namespace tenon::gpu {

// Those that the device runs, with the right answer. At least one of them takes any product.
std::vector<ProductRate> tune_products(Gpu& gpu);

}  // namespace tenon::gpu
