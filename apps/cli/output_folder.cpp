#include "output_folder.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "terminal.hpp"

namespace tenon::cli {
namespace {

namespace fs = std::filesystem;

// On Windows, whatever the folder and the extension.
bool names_a_device(const std::string& name) {
  std::string stem = name.substr(0, name.find('.'));
  std::ranges::transform(stem, stem.begin(),
                         [](unsigned char letter) { return std::isdigit(letter) != 0 ? '0' : std::tolower(letter); });
  return std::set<std::string>{"con", "prn", "aux", "nul", "com0", "lpt0"}.contains(stem);
}

// An output may be called "../x" or "logits:0". The result is safe on every file system, and can't leave the folder.
std::string safe_stem(std::string name) {
  constexpr size_t kLongest = 100;
  name.resize(std::min(name.size(), kLongest));
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '.'; }, '_');
  if (name.starts_with('.') || name.starts_with('-')) name[0] = '_';
  return name.empty() ? "output" : names_a_device(name) ? '_' + name : name;
}

std::vector<std::string> file_names(const std::vector<OutputFile>& outputs) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  const auto claim = [&](std::string stem) {
    std::ranges::transform(stem, stem.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return taken.insert(stem).second;
  };
  for (const OutputFile& output : outputs) {
    std::string stem = safe_stem(output.name);
    for (int copy = 2; !claim(stem); ++copy) stem = safe_stem(output.name) + '_' + std::to_string(copy);
    names.push_back(stem.append(".").append(output.extension));
  }
  return names;
}

// A hidden folder inside the real one. It goes away again, and so do the folders made for it if they stay empty.
class Staging {
 public:
  explicit Staging(const fs::path& folder) {
    std::error_code error;
    for (fs::path above = folder; !above.empty() && fs::symlink_status(above, error).type() == fs::file_type::not_found;
         above = above.parent_path()) {
      made_.push_back(above);
    }
    if (!folder.empty()) fs::create_directories(folder, error);
    // Another process may have drawn the same name.
    for (bool is_ours = false; !error && !is_ours; is_ours = fs::create_directory(path_, error))
      path_ = folder / (".tenon-" + std::to_string(std::random_device()()));
    if (!error) return;
    path_.clear();
    clean_up();
    throw std::runtime_error(text_of(folder) + ": can't write to this folder: " + error.message());
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() { clean_up(); }

  const fs::path& path() const { return path_; }

 private:
  void clean_up() const noexcept {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    for (const fs::path& folder : made_) {
      if (fs::is_directory(folder, ignored)) fs::remove(folder, ignored);
    }
  }

  fs::path path_;
  std::vector<fs::path> made_;
};

// The new file's group may be another, so it gets no rights.
void keep_private(const fs::path& target, const fs::path& staged) {
  std::error_code ignored;
  fs::permissions(staged, fs::status(target).permissions() & ~fs::perms::group_all, ignored);
}

// A saved file gets the readers of the one that it replaces, so this puts the old file, or its like, in its way.
void stand_in_for(const fs::path& target, const fs::path& staged) {
  std::error_code error;
  if (!fs::is_regular_file(target, error)) return;
  fs::create_hard_link(fs::canonical(target), staged, error);
  if (!error) return;
  std::ofstream(staged).close();
  keep_private(target, staged);
}

void write_all(const fs::path& folder, const std::vector<fs::path>& names, const std::vector<OutputFile>& outputs) {
  const Uninterrupted until_done;
  const Staging staging(folder);
  for (size_t i = 0; i < outputs.size(); ++i) {
    const fs::path target = folder / names[i];
    const fs::path staged = staging.path() / names[i];
    if (fs::is_directory(target)) throw std::runtime_error(text_of(target) + ": a folder is in the way of this output");
    if (outputs[i].bytes.empty()) {
      stand_in_for(target, staged);
      outputs[i].tensor.save(staged, outputs[i].name);
      continue;
    }
    std::ofstream stream(staged, std::ios::binary);
    if (std::error_code error; fs::is_regular_file(target, error)) keep_private(target, staged);
    if (!(stream << outputs[i].bytes << std::flush))
      throw std::runtime_error(text_of(target) + ": can't write it: " + std::generic_category().message(errno));
  }
  for (const fs::path& name : names) fs::rename(staging.path() / name, folder / name);
}

}  // namespace

std::vector<std::string> write_outputs(const std::string& folder, const std::vector<OutputFile>& outputs) {
  std::vector<std::string> names = file_names(outputs);
  write_all(path_of(folder), {names.begin(), names.end()}, outputs);
  return names;
}

void write_whole(const std::string& file, const std::string& bytes) {
  const fs::path path = path_of(file);
  // Renaming would replace a device or a pipe.
  if (std::error_code error; fs::is_other(path, error)) throw std::runtime_error(file + ": this is no ordinary file");
  write_all(path.parent_path(), {path.filename()}, {{.bytes = bytes}});
}

}  // namespace tenon::cli
