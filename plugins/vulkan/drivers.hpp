// The drivers under the loader, which the host gives a worker each.
#pragma once

#include "tenon/sdk/extensions.hpp"

namespace tenon::vulkan {

sdk::DriverList list_drivers();

// Hides the other drivers from this process. It must come before any call into the API.
void select_driver(const std::string& name);

}  // namespace tenon::vulkan
