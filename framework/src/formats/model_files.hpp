// The bytes of a model, and of the external data beside it. Constants point into them.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "platform/files.hpp"

namespace tenon::core {

class ModelFiles {
 public:
  static std::shared_ptr<ModelFiles> open(const Path& file);
  static std::shared_ptr<ModelFiles> copy_of(std::string_view bytes);

  const std::string& name() const { return name_; }  // for messages
  std::string_view bytes() const { return main_ ? main_->bytes() : copy_; }

  // A file that the model names. It must lie in the model's folder.
  std::string_view external(const std::string& location);

  void release_pages() const;

 private:
  std::string name_;
  Path path_;
  std::optional<MappedFile> main_;
  std::string copy_;
  std::map<std::string, std::unique_ptr<MappedFile>> external_;
};

// Says what a file is that was meant to be `expected`, if it is something that people often pass by mistake.
void reject_lookalike(std::string_view bytes, std::string_view expected);

}  // namespace tenon::core
