#include "loading/file_cache.hpp"

#include <map>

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
    if (!bytes.starts_with(header_of(key, data))) return std::nullopt;
    std::error_code read_only;
    std::filesystem::last_write_time(file_of(key), std::filesystem::file_time_type::clock::now(), read_only);
    return data;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void FileCache::put(std::string_view key, std::string_view data) const {
  if (folder_.empty() || data.size() > most_bytes_) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  try {
    write_file_atomically(file_of(key), {header_of(key, data), data});
  } catch (const Error&) {
    // The plugin will make the entry again.
  }
  evict();
}

// Another process may be adding and removing files meanwhile.
void FileCache::evict() const {
  namespace fs = std::filesystem;
  std::multimap<fs::file_time_type, std::pair<Path, uint64_t>, std::greater<>> newest_first;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code gone;
    const uint64_t bytes = entry->file_size(gone);
    if (!gone) newest_first.insert({entry->last_write_time(gone), {entry->path(), bytes}});
  }
  uint64_t total = 0;
  for (const auto& [time, file] : newest_first) {
    total += file.second;
    if (total > most_bytes_) fs::remove(file.first, error);
  }
}

}  // namespace tenon::core
