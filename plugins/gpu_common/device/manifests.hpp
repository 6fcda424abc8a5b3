// Finds the files by which a loader knows its drivers, and notes what the answer depends on.
#pragma once

#include "tenon/sdk/extensions.hpp"

namespace tenon::gpu {

class ManifestSearch {
 public:
  // The entries of a variable that is a list of paths, or else those of `fallback`.
  std::vector<std::string> paths_in(const char* variable, const std::string& fallback = "");

  // Adds a file, or those in a folder that end in `extension`.
  void add(const std::string& path, std::string_view extension);

  // Adds a driver, unless it is known already. The file needn't exist.
  void add_file(const std::string& file);

  void watch(const std::string& path) { list_.watched_paths.push_back(path); }

  sdk::DriverList take() { return std::move(list_); }

 private:
  sdk::DriverList list_;
};

}  // namespace tenon::gpu
