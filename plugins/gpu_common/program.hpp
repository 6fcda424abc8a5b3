// What a GPU plugin gives the host: a device, its programs and their executions.
#pragma once

#include "gpu.hpp"

namespace tenon::gpu {

std::unique_ptr<sdk::Device> make_device(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services,
                                         OpenDriver open);

}  // namespace tenon::gpu
