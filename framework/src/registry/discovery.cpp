#include "registry/discovery.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/yaml.hpp"
#include "platform/folders.hpp"
#include "platform/library.hpp"

namespace tenon::core {

std::vector<PluginFile> find_plugins(std::span<const Path> folders, const Log& log) {
  std::vector<PluginFile> found;
  std::set<std::string> names;
  for (const Path& folder : folders) {
    const FolderList list = list_folder(folder);
    if (!list.problem.empty())
      log(TENON_LOG_WARNING, concat("can't read the plugin folder ", to_utf8(folder), ": ", list.problem));
    for (const Path& file : list.entries) {
      // A dangling link counts, so that it gets a row that says what is wrong with it.
      if (const std::optional<FileStatus> status = file_status(file); status && !status->is_file) continue;
      const std::string name = plugin_name_of(file);
      if (!name.empty() && names.insert(canonical_key(name)).second) found.push_back({name, file});
    }
  }
  return found;
}

}  // namespace tenon::core
