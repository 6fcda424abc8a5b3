// What tests ask of the operating system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tenon::test {

#if defined(_WIN32)
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

inline std::string plugin_file(const std::string& name) {
  return kIsWindows ? "tenon_" + name + ".dll" : "libtenon_" + name + ".so";
}

// How the host words the crash that the fault plugin plants.
inline std::string crashed_while(const std::string& activity) {
  return std::string("the worker crashed (") + (kIsWindows ? "access violation" : "SIGSEGV") + ") while " + activity;
}

// This process's children, zombies included.
std::vector<int> children();
void kill_process(int process);
void freeze_process(int process);

// Whether that process has a handle to a file of this name.
bool has_open(int process, const std::filesystem::path& file);

size_t count_handles();
bool holds_shared_memory();
bool has_loaded(const std::string& library);

// For a pollable handle.
bool is_ready(intptr_t handle, int timeout_ms = 0);

// An empty value removes it.
void set_variable(const char* name, const std::filesystem::path& value);

}  // namespace tenon::test
