// Shared libraries.
#pragma once

#include <string>

#include "platform/files.hpp"

namespace tenon::core {

// NAME for a file called libtenon_NAME.so (or this system's equivalent), and nothing for any other.
std::string plugin_name_of(const Path& file);
std::string plugin_file_name(std::string_view name);

// Loads a library for the life of the process, and finds a function in it. Errors give the true cause.
using AnyFunction = void (*)();
AnyFunction load_function(const Path& library, const char* name);

}  // namespace tenon::core
