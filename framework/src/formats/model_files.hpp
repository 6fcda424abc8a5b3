// The bytes of a model, and of the external data beside it. Constants point into them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/limits.hpp"
#include "platform/files.hpp"

namespace tenon::core {

// A mapped file, or a copy in memory.
class FileBytes {
 public:
  explicit FileBytes(const Path& file) : mapped_(file) {}
  explicit FileBytes(std::string copy) : copy_(std::move(copy)) {}

  std::string_view bytes() const { return mapped_ ? mapped_->bytes() : copy_; }
  void release_pages() const {
    if (mapped_) mapped_->release_pages();
  }

 private:
  std::optional<MappedFile> mapped_;
  std::string copy_;
};

class ModelFiles {
 public:
  static std::shared_ptr<ModelFiles> open(const Path& file);
  static std::shared_ptr<ModelFiles> copy_of(std::string_view bytes);
  static std::shared_ptr<ModelFiles> of(std::string name, std::unique_ptr<FileBytes> main);

  const std::string& name() const { return name_; }  // for messages
  std::string_view bytes() const { return main_->bytes(); }

  // A file that the model names. It must lie in the model's folder.
  std::string_view external(const std::string& location);

  void release_pages() const;

  Limits limits;  // for reading them

  // For a model that has no folder on this machine.
  std::function<std::unique_ptr<FileBytes>(const std::string& location)> fetch_beside;

 private:
  Path checked_path(const std::string& location) const;

  std::string name_;
  Path path_;
  std::unique_ptr<FileBytes> main_;
  std::map<std::string, std::unique_ptr<FileBytes>> external_;
};

// Says what a file is that was meant to be `expected`, if it is something that people often pass by mistake.
void reject_lookalike(std::string_view bytes, std::string_view expected);

}  // namespace tenon::core
