// Finds plugin files without opening them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "platform/files.hpp"

namespace tenon::core {

struct PluginFile {
  std::string name;
  Path path;
};

// One file for each name: an earlier folder shadows a later one. A folder that can't be read is logged.
std::vector<PluginFile> find_plugins(std::span<const Path> folders, const Log& log);

}  // namespace tenon::core
