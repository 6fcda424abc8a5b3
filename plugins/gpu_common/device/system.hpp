// What the GPU plugins ask of the operating system.
#pragma once

#include <string>
#include <vector>

#include "device/loader.hpp"

namespace tenon::gpu {

#if defined(_WIN32)
inline constexpr char kPathListSeparator = ';';
#else
inline constexpr char kPathListSeparator = ':';
#endif

// Gives NULL if it can't, and then sets `problem`. The working directory is never searched.
void* open_library(const std::string& file, std::string& problem);

// NULL if there is none.
AnyFunction find_symbol(void* library, const char* name);

// An empty value removes the variable.
void set_variable(const char* name, const std::string& value);

#if defined(_WIN32)
// The files that the registry names for an API, in the order of Khronos's loaders: the value `adapter_value` of each
// display adapter and software component that is present, and then the enabled entries of HKLM's `khronos_key`.
std::vector<std::string> registered_drivers(const wchar_t* adapter_value, const wchar_t* khronos_key);

// A folder that changes whenever a driver is installed or removed.
std::string driver_store();
#endif

}  // namespace tenon::gpu
