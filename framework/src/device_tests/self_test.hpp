// Known-answer tests of a device, through the kernels that a model would use.
#pragma once

#include "registry/device.hpp"

namespace tenon::core {

// Runs those of the cases that the device accepts. Throws WrongAnswer, or whatever stopped it.
void run_self_test(const DevicePtr& device, const LinkPtr& link);

}  // namespace tenon::core
