// A plugin that only ever runs in workers: one to list each driver's devices, and one for each device in use.
#pragma once

#include "loading/source.hpp"

namespace tenon::core {

// Without `splits_drivers`, one worker lists them all, and the devices are named as they would be in this process.
std::unique_ptr<Source> remote_source(PluginSetup setup, Path worker_program, size_t threads,
                                      bool splits_drivers = true);

}  // namespace tenon::core
