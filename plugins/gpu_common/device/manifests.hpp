// Finds the files by which a loader knows its drivers, and notes what the answer depends on.
#pragma once

#include "tenon/sdk/extensions.hpp"

namespace tenon::gpu {

// On Windows, the loaders find drivers through the display adapters. So one worker holds all the drivers of an API.
#if defined(_WIN32)
inline constexpr bool kDriversHaveManifests = false;
#else
inline constexpr bool kDriversHaveManifests = true;
#endif

class ManifestSearch {
 public:
  // The entries of a variable that is a list of paths, or else those of `fallback`.
  std::vector<std::string> paths_in(const char* variable, const std::string& fallback = "");

  // Adds a file, or those in a folder that end in `extension`.
  void add(const std::string& path, std::string_view extension);

  sdk::DriverList take() { return std::move(list_); }

 private:
  sdk::DriverList list_;
};

// An empty value removes the variable.
void set_variable(const char* name, const std::string& value);

}  // namespace tenon::gpu
