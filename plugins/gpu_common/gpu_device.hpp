// The device that a GPU plugin gives the host.
#pragma once

#include "device/gpu.hpp"

namespace tenon::gpu {

std::unique_ptr<sdk::Device> make_device(const Adapter& adapter, const sdk::OpenArgs& args, sdk::Services services,
                                         OpenDriver open);

}  // namespace tenon::gpu
