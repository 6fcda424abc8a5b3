#include "device/manifests.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>

#include "device/system.hpp"

namespace tenon::gpu {

namespace fs = std::filesystem;

std::vector<std::string> ManifestSearch::paths_in(const char* variable, const std::string& fallback) {
  list_.watched_variables.emplace_back(variable);
  const char* value = std::getenv(variable);
  const std::string text = value != nullptr && *value != '\0' ? value : fallback;
  std::vector<std::string> paths;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(kPathListSeparator, start), text.size());
    if (end > start) paths.push_back(text.substr(start, end - start));
  }
  return paths;
}

void ManifestSearch::add(const std::string& path, std::string_view extension) {
  watch(path);
  std::set<std::string> files;
  std::error_code error;
  if (fs::is_regular_file(path, error)) files.insert(path);
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator(); entry.increment(error)) {
    if (entry->path().extension() == extension) files.insert(entry->path().string());
  }
  for (const std::string& file : files) add_file(file);
}

void ManifestSearch::add_file(const std::string& file) {
  std::error_code error;
  const auto is_same = [&](const std::string& known) { return known == file || fs::equivalent(known, file, error); };
  if (std::ranges::any_of(list_.names, is_same)) return;
  list_.names.push_back(file);
  watch(file);
}

}  // namespace tenon::gpu
