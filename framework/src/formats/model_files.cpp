#include "formats/model_files.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/folders.hpp"

namespace tenon::core {
namespace {

bool is_inside(const Path& file, const Path& folder) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

[[noreturn]] void reject_outside(const std::string& location) {
  invalid("its data file ", quote(location), " is outside the model's folder");
}

}  // namespace

std::shared_ptr<ModelFiles> ModelFiles::of(std::string name, std::unique_ptr<FileBytes> main) {
  auto files = std::make_shared<ModelFiles>();
  files->name_ = std::move(name);
  files->main_ = std::move(main);
  return files;
}

std::shared_ptr<ModelFiles> ModelFiles::open(const Path& file) {
  auto files = of(to_utf8(file), std::make_unique<FileBytes>(file));
  files->path_ = std::filesystem::absolute(file);
  return files;
}

std::shared_ptr<ModelFiles> ModelFiles::copy_of(std::string_view bytes) {
  return of("the model in memory", std::make_unique<FileBytes>(std::string(bytes)));
}

std::string_view ModelFiles::external(const std::string& location) {
  std::unique_ptr<FileBytes>& file = external_[location];
  if (!file && fetch_beside) {
    if (location.empty() || location[0] == '/' || std::ranges::count(split(location, '/'), "..") != 0)
      reject_outside(location);
    file = fetch_beside(location);
  }
  if (!file) file = std::make_unique<FileBytes>(checked_path(location));
  return file->bytes();
}

Path ModelFiles::checked_path(const std::string& location) const {
  if (path_.empty()) unsupported("its data is in ", quote(location), "; load such a model from its file");
  // On Windows, merely looking at a path such as //host/share would contact that machine.
  if (path_from_utf8(location).has_root_path() || location.find('\0') != std::string::npos) reject_outside(location);
  Path file = path_.parent_path() / path_from_utf8(location);
  const Path real = real_path(file);
  // In a download cache, both the model and its data may be links into one other folder.
  const bool inside =
      is_inside(real, real_path(path_.parent_path())) || is_inside(real, real_path(path_).parent_path());
  if (!inside) reject_outside(location);
  if (const auto status = file_status(real); status && !status->is_file)
    invalid("its data file ", quote(location), " is not a file");
  return file;
}

void ModelFiles::release_pages() const {
  main_->release_pages();
  for (const auto& [location, file] : external_) {
    if (file) file->release_pages();
  }
}

void reject_lookalike(std::string_view bytes, std::string_view expected) {
  const auto reject = [&](std::string_view what, std::string_view advice) {
    invalid("this is ", what, ", not ", expected, advice.empty() ? "" : "; ", advice);
  };
  const std::string start = to_lower(trim(bytes.substr(0, 64)));
  if (bytes.empty()) reject("an empty file", "");
  if (start.starts_with("version https://git-lfs"))
    reject("a Git LFS pointer", "run \"git lfs pull\" to fetch the file");
  if (start.starts_with("<!doctype") || start.starts_with("<html")) reject("a web page", "download the raw file");
  if (bytes.starts_with("PK\x03\x04")) reject("a zip archive, such as a PyTorch checkpoint or an .npz file", "");
  if (bytes.starts_with("\x1f\x8b")) reject("a gzip archive", "unpack it first");
  if (bytes.starts_with("\x89PNG") || bytes.starts_with("\xff\xd8\xff")) reject("an image", "");
  if (bytes.starts_with("\x93NUMPY")) reject("a NumPy array", "");
  if (bytes.starts_with("GGUF")) reject("a GGUF file", "");
}

}  // namespace tenon::core
