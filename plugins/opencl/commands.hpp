// One in-order queue serves the device, so no dispatch needs a barrier.
#pragma once

#include "programs.hpp"
#include "queue.hpp"

namespace tenon::opencl {

std::unique_ptr<gpu::Commands> make_commands(cl_device_id device, const Queue& queue, Programs& programs);

}  // namespace tenon::opencl
