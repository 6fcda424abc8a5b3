// A plugin that only ever runs in workers: one to list each driver's devices, and one for each device in use.
#pragma once

#include "loading/source.hpp"

namespace tenon::core {

std::unique_ptr<Source> remote_source(PluginSetup setup, Path worker_program, size_t threads);

}  // namespace tenon::core
