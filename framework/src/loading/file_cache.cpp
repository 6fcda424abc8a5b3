#include "loading/file_cache.hpp"

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/folders.hpp"

namespace tenon::core {

namespace {

constexpr std::string_view kSuffix = ".tenon-cache";

std::vector<Path> entries_in(const Path& folder) {
  std::vector<Path> files = list_folder(folder).entries;
  std::erase_if(files, [](const Path& file) { return !has_hexadecimal_name(file, "", 16, kSuffix); });
  return files;
}

}  // namespace

Path FileCache::file_of(std::string_view key) const {
  return folder_ / concat(hexadecimal(checksum(concat(scope_, '\n', key))), kSuffix);
}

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
  make_folders(folder_, Readers::kUser);
  try {
    write_file_atomically(file_of(key), {header_of(key, data), data}, Readers::kUser);
  } catch (const Error&) {
    // The plugin will make the entry again.
  }
  evict();
}

void FileCache::clear(const Path& folder) {
  for (const Path& file : entries_in(folder)) remove_file(file);
}

// Another process may be adding and removing files meanwhile.
void FileCache::evict() const {
  PendingFile::sweep(folder_);
  std::multimap<std::chrono::system_clock::time_point, std::pair<Path, uint64_t>, std::greater<>> newest_first;
  for (const Path& file : entries_in(folder_)) {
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
