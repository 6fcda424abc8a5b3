// The bytes of a model, and of the external data beside it. Constants point into them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "base/limits.hpp"
#include "platform/file_store.hpp"
#include "resources/tensor.hpp"

namespace tenon::core {

class ModelFiles {
 public:
  // With no bytes yet. `name` is for messages.
  explicit ModelFiles(std::string name) : name_(std::move(name)) {}

  // A model's file, or a tensor's. `access` applies to its data files too.
  static std::shared_ptr<ModelFiles> open(const Path& file, FileAccess access = FileAccess::kCopy);

  // The same, but it refuses what is plainly no model without reading it all.
  static std::shared_ptr<ModelFiles> open_model(const Path& file, FileAccess access);

  static std::shared_ptr<ModelFiles> copy_of(std::string_view bytes);

  // The bytes stay where they are, and `loan` keeps them alive. A data file that isn't in `data` is sought in `folder`,
  // which may be empty.
  static std::shared_ptr<ModelFiles> borrow(std::string_view bytes, const std::map<std::string, std::string_view>& data,
                                            const Path& folder, FileAccess access, std::shared_ptr<void> loan);

  const std::string& name() const { return name_; }
  std::string_view bytes() const { return main_; }
  void set_bytes(std::string_view bytes) { main_ = bytes; }

  // A file that the model names. It must lie in the model's folder.
  std::string_view external(const std::string& location);

  // Those that have been asked for or given, by their locations in the plainest spelling.
  const std::map<std::string, std::string_view>& data_files() const { return external_; }

  void release_pages() const { store.release_pages(); }

  Limits limits;    // for reading them
  FileStore store;  // keeps the bytes, unless they are borrowed

  // The app's tensors, which serve in place of the graph's initializers of these names.
  std::map<std::string, Tensor> initializers;
  bool skips_unknown_initializers = false;

  // For a model that has no folder on this machine.
  std::function<std::string_view(const std::string& location)> fetch_beside;

 private:
  Path checked_path(const std::string& location) const;

  std::string name_;
  Path path_;    // empty unless it is a file
  Path folder_;  // of its data
  FileAccess access_ = FileAccess::kCopy;
  std::shared_ptr<void> loan_;
  std::string_view main_;
  std::map<std::string, std::string_view> external_;
};

// Says what a file is that was meant to be `expected`, if it is something that people often pass by mistake.
void reject_lookalike(std::string_view bytes, std::string_view expected);

}  // namespace tenon::core
