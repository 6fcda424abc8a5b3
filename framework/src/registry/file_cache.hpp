// A key-value store in a folder, one file to an entry. Several processes may share it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/files.hpp"

namespace tenon::core {

class FileCache {
 public:
  // With an empty `folder` nothing is stored. Caches with different `scope`s never see each other's entries.
  FileCache(Path folder, std::string scope) : folder_(std::move(folder)), scope_(std::move(scope)) {}

  // A damaged entry is a miss.
  std::optional<std::string> get(std::string_view key) const;

  // Does nothing if the folder can't be written.
  void put(std::string_view key, std::string_view data) const;

 private:
  Path file_of(std::string_view key) const;
  std::string header_of(std::string_view key, std::string_view data) const;

  Path folder_;
  std::string scope_;
};

}  // namespace tenon::core
