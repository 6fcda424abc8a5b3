#include "registry/file_cache.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace tenon::core {

// The scope is left out of the name, so that a new build's entry replaces the old one's and the folder doesn't grow.
Path FileCache::file_of(std::string_view key) const { return folder_ / concat(checksum(key), ".bin"); }

std::string FileCache::header_of(std::string_view key, std::string_view data) const {
  return concat(scope_, '\n', key, '\n', data.size(), ' ', checksum(data), '\0');
}

std::optional<std::string> FileCache::get(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  try {
    const std::string bytes = read_file(file_of(key));
    std::string data = bytes.substr(bytes.find('\0') + 1);
    if (bytes.starts_with(header_of(key, data))) return data;
  } catch (const Error&) {
    // No such file.
  }
  return std::nullopt;
}

void FileCache::put(std::string_view key, std::string_view data) const {
  if (folder_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  try {
    write_file_atomically(file_of(key), {header_of(key, data), data});
  } catch (const Error&) {
    // The plugin will make the entry again.
  }
}

}  // namespace tenon::core
