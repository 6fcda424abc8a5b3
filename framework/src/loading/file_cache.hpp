// A key-value store in a folder, one file to an entry. Several processes may share it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/files.hpp"

namespace tenon::core {

class FileCache {
 public:
  // With an empty `folder` nothing is stored. Caches with different `scope`s keep their entries side by
  // side, as two apps with their own builds of a plugin need.
  FileCache(Path folder, std::string scope, uint64_t most_bytes = uint64_t{256} << 20)
      : folder_(std::move(folder)), scope_(std::move(scope)), most_bytes_(most_bytes) {}

  // A damaged entry is a miss.
  std::optional<std::string> get(std::string_view key) const;

  // Does nothing if the folder can't be written. The entries that were used longest ago make room.
  void put(std::string_view key, std::string_view data) const;

  // Removes the entries of every scope. Like making room, it leaves alone any file that is no entry.
  static void clear(const Path& folder);

 private:
  Path file_of(std::string_view key) const;
  std::string header_of(std::string_view key, std::string_view data) const;

  void evict() const;

  Path folder_;
  std::string scope_;
  uint64_t most_bytes_;
};

}  // namespace tenon::core
