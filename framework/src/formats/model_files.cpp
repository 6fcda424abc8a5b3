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

// "./a//b" is "a/b".
std::string plainest(const std::string& location) {
  std::vector<std::string> parts = split(location, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return (location.starts_with('/') ? "/" : "") + join(parts, "/");
}

bool climbs_out(const std::string& location) {
  return location.empty() || location[0] == '/' || std::ranges::count(split(location, '/'), "..") != 0;
}

// In Hugging Face's cache, each file under KIND--OWNER--NAME/snapshots links into that repository's `blobs`, and from
// there perhaps into a store that all repositories share.
bool is_blob_of_snapshot(const Path& file, const Path& folder) {
  for (Path above = folder; above.has_relative_path(); above = above.parent_path()) {
    const Path repository = above.parent_path();
    if (above.filename() != "snapshots" || to_utf8(repository.filename()).find("--") == std::string::npos) continue;
    const Path shared = repository.parent_path() / "blobs";
    return is_inside(file, repository / "blobs") ||
           (file_status(shared / ".huggingface-shared-blobs") && is_inside(file, real_path(shared)));
  }
  return false;
}

}  // namespace

std::shared_ptr<ModelFiles> ModelFiles::open(const Path& file, FileAccess access) {
  auto files = std::make_shared<ModelFiles>(to_utf8(file));
  files->main_ = files->store.add(file, access);
  files->path_ = std::filesystem::absolute(file);
  files->folder_ = files->path_.parent_path();
  files->access_ = access;
  return files;
}

std::shared_ptr<ModelFiles> ModelFiles::open_model(const Path& file, FileAccess access) {
  constexpr size_t kStartBytes = 64;
  // A pipe can only be read once.
  if (file_status(file).value_or(FileStatus()).is_file) {
    const std::string start = read_file(file, kStartBytes);
    with_context([&] { return to_utf8(file); }, [&] { reject_lookalike(start, "an ONNX model"); });
  }
  return open(file, access);
}

std::shared_ptr<ModelFiles> ModelFiles::copy_of(std::string_view bytes) {
  auto files = borrow({}, {}, {}, FileAccess::kCopy, nullptr);
  files->main_ = files->store.add(LargeString(bytes));
  return files;
}

std::shared_ptr<ModelFiles> ModelFiles::borrow(std::string_view bytes,
                                               const std::map<std::string, std::string_view>& data, const Path& folder,
                                               FileAccess access, std::shared_ptr<void> loan) {
  auto files = std::make_shared<ModelFiles>("the model in memory");
  files->main_ = bytes;
  for (const auto& [location, given] : data) files->external_[plainest(location)] = given;
  if (!folder.empty()) files->folder_ = std::filesystem::absolute(folder);
  files->access_ = access;
  files->loan_ = std::move(loan);
  return files;
}

std::string_view ModelFiles::external(const std::string& location) {
  const std::string key = plainest(location);
  if (const auto known = external_.find(key); known != external_.end()) return known->second;
  if (fetch_beside && climbs_out(key)) reject_outside(location);
  const std::string_view bytes = fetch_beside ? fetch_beside(key) : store.add(checked_path(location), access_);
  return external_[key] = bytes;
}

Path ModelFiles::checked_path(const std::string& location) const {
  if (folder_.empty()) {
    unsupported("its data is in ", quote(location),
                "; load such a model from its file, or give that data or its folder to tenon_model_borrow");
  }
  // On Windows, merely looking at a path such as //host/share would contact that machine.
  const Path relative = path_from_utf8(location);
  if (relative.has_root_path() || location.find('\0') != std::string::npos) reject_outside(location);
  Path file = folder_ / relative;
  const Path real = real_path(file);
  const Path real_folder = real_path(folder_);
  // The model and its data may both be links into one other folder.
  const bool inside = is_inside(real, real_folder) ||
                      (!path_.empty() && is_inside(real, real_path(path_).parent_path())) ||
                      (std::ranges::count(relative, Path("..")) == 0 && is_blob_of_snapshot(real, real_folder));
  if (!inside) reject_outside(location);
  if (const auto status = file_status(real); status && !status->is_file)
    invalid("its data file ", quote(location), " is not a file");
  return file;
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
  // A FlatBuffer starts with a small offset, and then its kind.
  if (bytes.size() >= 8 && bytes.substr(2, 6) == std::string_view("\0\0ORTM", 6))
    reject("a model in ONNX Runtime's own .ort format", "use the .onnx file that it was converted from");
}

}  // namespace tenon::core
