// What the host asks of the operating system about the machine, the user and its own threads.
#pragma once

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "platform/files.hpp"

namespace tenon::core {

const char* os_name();
const char* architecture_name();

// The folder of the binary that holds the host's code. For a DLL in bin/ with no folder `tenon` beside it, it is lib/.
Path library_folder();

// The binary that holds some code. It may be empty.
Path binary_of(const void* code);

int64_t monotonic_nanoseconds();

// These read the environment. Each result is empty if it isn't set.
Path environment_path(const char* name);
std::vector<Path> environment_path_list(const char* name);
Path user_config_folder();
Path user_cache_folder();

// A path as people type it: it may start with ~, $NAME, ${NAME} or %NAME%. Throws if that stands for nothing.
Path expand_path(std::string_view text);

// A thread that never receives the app's signals.
std::thread start_thread(std::function<void()> body);

// Call in a loop that waits for another core.
void relax_processor();

}  // namespace tenon::core
