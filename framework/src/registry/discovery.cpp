#include "registry/discovery.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "config/yaml.hpp"
#include "platform/library.hpp"

namespace tenon::core {

std::vector<PluginFile> find_plugins(std::span<const Path> folders, const Log& log) {
  namespace fs = std::filesystem;
  std::vector<PluginFile> found;
  std::set<std::string> names;
  for (const Path& folder : folders) {
    std::set<Path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      // A dangling link counts, so that it gets a row that says what is wrong with it.
      std::error_code dangling;
      if (entry->is_regular_file(dangling) || dangling) files.insert(entry->path());
    }
    if (error) log(TENON_LOG_WARNING, concat("can't read the plugin folder ", to_utf8(folder), ": ", error.message()));
    for (const Path& file : files) {
      const std::string name = plugin_name_of(file);
      if (!name.empty() && names.insert(canonical_key(name)).second) found.push_back({name, file});
    }
  }
  return found;
}

}  // namespace tenon::core
