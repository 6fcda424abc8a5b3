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

std::vector<std::string> file_names(const std::vector<tenon_port>& ports, const std::string& format) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  const auto claim = [&](std::string stem) {
    std::ranges::transform(stem, stem.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return taken.insert(stem).second;
  };
  for (const tenon_port& port : ports) {
    std::string stem = safe_stem(port.name);
    for (int copy = 2; !claim(stem); ++copy) stem = safe_stem(port.name) + '_' + std::to_string(copy);
    names.push_back(stem.append(".").append(format));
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

// A saved file gets the readers of the one that it replaces, so this puts the old file, or its like, in its way.
void stand_in_for(const fs::path& target, const fs::path& staged) {
  std::error_code error;
  if (!fs::is_regular_file(target, error)) return;
  fs::create_hard_link(fs::canonical(target), staged, error);
  if (!error) return;
  std::ofstream(staged).close();
  fs::permissions(staged, fs::status(target).permissions() & ~fs::perms::group_all, error);
}

}  // namespace

std::vector<std::string> write_outputs(const std::string& folder, const std::string& format,
                                       const std::vector<tenon_port>& ports, const std::vector<Tensor>& outputs) {
  std::vector<std::string> names = file_names(ports, format);
  const Uninterrupted until_done;
  const Staging staging(path_of(folder));
  for (size_t i = 0; i < outputs.size(); ++i) {
    const fs::path target = path_of(folder) / names[i];
    if (fs::is_directory(target)) throw std::runtime_error(text_of(target) + ": a folder is in the way of this output");
    stand_in_for(target, staging.path() / names[i]);
    outputs[i].save(staging.path() / names[i], ports[i].name);
  }
  for (const std::string& name : names) fs::rename(staging.path() / name, path_of(folder) / name);
  return names;
}

}  // namespace tenon::cli
