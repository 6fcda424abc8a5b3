// A plugin for this process whose file might be damaged. It is only loaded here once it has survived in a worker.
#pragma once

#include "loading/source.hpp"

namespace tenon::core {

// As local_source, for a plugin's file.
std::unique_ptr<Source> checked_source(const PluginSetup& setup, AppParts parts, std::shared_ptr<ThreadPool> pool,
                                       const Path& worker_program);

}  // namespace tenon::core
