#include "loading/file_cache.hpp"

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/folders.hpp"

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
    touch(file_of(key));
    return data;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void FileCache::put(std::string_view key, std::string_view data) const {
  if (folder_.empty() || data.size() > most_bytes_) return;
  make_folders(folder_);
  try {
    write_file_atomically(file_of(key), {header_of(key, data), data});
  } catch (const Error&) {
    // The plugin will make the entry again.
  }
  evict();
}

// Another process may be adding and removing files meanwhile.
void FileCache::evict() const {
  std::multimap<std::chrono::system_clock::time_point, std::pair<Path, uint64_t>, std::greater<>> newest_first;
  for (const Path& file : list_folder(folder_).entries) {
    if (const std::optional<FileStatus> status = file_status(file); status && status->is_file)
      newest_first.insert({status->written, {file, status->bytes}});
  }
  uint64_t total = 0;
  for (const auto& [time, file] : newest_first) {
    total += file.second;
    if (total > most_bytes_) remove_file(file.first);
  }
}

}  // namespace tenon::core
