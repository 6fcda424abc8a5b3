#include "device/manifests.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>

namespace tenon::gpu {

namespace fs = std::filesystem;

std::vector<std::string> ManifestSearch::paths_in(const char* variable, const std::string& fallback) {
  list_.watched_variables.emplace_back(variable);
  const char* value = std::getenv(variable);
  const std::string text = value != nullptr && *value != '\0' ? value : fallback;
  std::vector<std::string> paths;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(':', start), text.size());
    if (end > start) paths.push_back(text.substr(start, end - start));
  }
  return paths;
}

void ManifestSearch::add(const std::string& path, std::string_view extension) {
  list_.watched_paths.push_back(path);
  std::set<std::string> files;
  std::error_code error;
  if (fs::is_regular_file(path, error)) files.insert(path);
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator(); entry.increment(error)) {
    if (entry->path().extension() == extension) files.insert(entry->path().string());
  }
  for (const std::string& file : files) {
    const auto is_same = [&](const std::string& known) { return fs::equivalent(known, file, error); };
    if (std::ranges::any_of(list_.names, is_same)) continue;
    list_.names.push_back(file);
    list_.watched_paths.push_back(file);
  }
}

void set_variable(const char* name, const std::string& value) {
#if defined(_WIN32)
  const int result = ::_putenv_s(name, value.c_str());
#else
  const int result = value.empty() ? ::unsetenv(name) : ::setenv(name, value.c_str(), 1);
#endif
  if (result != 0) sdk::fail(TENON_FAILED, "can't set ", name);
}

}  // namespace tenon::gpu
