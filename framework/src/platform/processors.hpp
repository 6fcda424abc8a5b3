// How much of the machine this process may compute on.
#pragma once

#include <span>

#include "platform/files.hpp"

namespace tenon::core {

// The processors that this process may run on.
size_t available_processors();

// One for each physical core among those, but no more than the process's quota of time would keep busy.
size_t usual_thread_count();

// The same for these processors, on Linux. `root` is where the system's own files are.
size_t usual_thread_count(std::span<const int> processors, const Path& root);

}  // namespace tenon::core
