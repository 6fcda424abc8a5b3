#include "formats/download.hpp"

#include "base/sha256.hpp"
#include "base/text.hpp"
#include "formats/download_cache.hpp"

namespace tenon::core {
namespace {

constexpr int kMostVersions = 3;  // that may go by during one fetch

using Loaded = std::shared_ptr<const void>;

// What the caller asks for. An empty part allows anything.
struct Checksum {
  std::string graph;
  std::string data;

  explicit Checksum(const std::string& text) {
    const std::vector<std::string> parts = split(to_lower(text), '+');
    if (text.empty()) return;
    if (parts.size() > 2 || !std::ranges::all_of(parts, is_sha256))
      invalid(quote(text),
              " is no SHA-256; expected 64 hexadecimal digits, and perhaps + and those of the model's data");
    graph = parts[0];
    if (parts.size() == 2) data = parts[1];
  }

  // That of the one data file, or of a line with each one's, in order of their names.
  static std::string of_data(const KeptModel& model) {
    if (model.data.size() == 1) return model.data.begin()->second.sha256;
    std::string lines;
    for (const auto& [location, file] : model.data) lines += file.sha256 + '\n';
    return sha256_of(lines);
  }

  bool admits(const KeptModel& model) const {
    return (graph.empty() || model.graph.sha256 == graph) && (data.empty() || of_data(model) == data);
  }

  void check_graph(const std::string& found) const {
    if (!graph.empty() && found != graph) invalid("its SHA-256 is ", found, "; expected ", graph);
  }

  void check_data(const KeptModel& model) const {
    if (data.empty()) return;
    if (model.data.empty()) invalid("it has no external data; expected data whose SHA-256 is ", data);
    if (of_data(model) != data) invalid("the SHA-256 of its data is ", of_data(model), "; expected ", data);
  }
};

Loaded load_local(const Path& path, FileAccess access, const Checksum& checksum, const ModelLoader& load) {
  const std::shared_ptr<ModelFiles> files = ModelFiles::open_model(path, access);
  const auto name = [&] { return files->name(); };
  if (!checksum.graph.empty()) with_context(name, [&] { checksum.check_graph(sha256_of(files->bytes())); });
  Loaded loaded = load(files);
  if (checksum.data.empty()) return loaded;
  KeptModel found;
  for (const auto& [location, bytes] : files->data_files()) found.data[location].sha256 = sha256_of(bytes);
  with_context(name, [&] { checksum.check_data(found); });
  return loaded;
}

// The files ask for data only while `load` runs.
Loaded load_with(const std::shared_ptr<ModelFiles>& files, const ModelLoader& load,
                 std::function<std::string_view(const std::string&)> fetch_beside) {
  files->fetch_beside = std::move(fetch_beside);
  const std::shared_ptr<void> end(nullptr, [&](void* /*nothing*/) { files->fetch_beside = nullptr; });
  return load(files);
}

// One try at getting the server's present version. Files that the cache has are only asked after.
class Downloader {
 public:
  // `cache` may be NULL.
  Downloader(const Download& download, const Checksum& checksum, const DownloadCache* cache, KeptModel kept,
             bool has_copy)
      : download_(download), checksum_(checksum), cache_(cache), kept_(std::move(kept)), has_copy_(has_copy) {}

  // Gives nothing if the version changed meanwhile.
  Loaded run(const ModelLoader& load, bool trusts_kept_graph) {
    const std::string& url = download_.request.url;
    const auto name = [&] { return files_->name(); };
    // A file with the checksum that is asked for serves, whichever URL it came from.
    KeptFile pinned = kept_.graph.sha256 == checksum_.graph ? kept_.graph : KeptFile{checksum_.graph};
    const bool is_kept = trusts_kept_graph && cache_ != nullptr && cache_->is_whole(pinned);
    model_.graph = is_kept ? pinned : kept_.graph;
    files_->set_bytes(is_kept ? map_kept(pinned) : get(url, model_.graph));
    with_context(name, [&] { checksum_.check_graph(model_.graph.sha256); });

    // Data that has no checksum of its own belongs to the graph only if the server has them all at one time.
    const bool needs_proof = checksum_.data.empty() && download_.request.method == "GET";
    struct Changed {};
    std::string last;
    Loaded loaded;
    try {
      loaded = load_with(files_, load, [&](const std::string& location) {
        if (needs_proof && is_kept && model_.data.empty() && !is_current(url, model_.graph)) throw Changed();
        last = location;
        return get(url_beside(url, location), model_.data[location] = kept_.data[location]);
      });
    } catch (const Changed&) {
      return nullptr;
    }
    const auto is_as_kept = [&](const auto& each) { return each.second.sha256 == kept_.data[each.first].sha256; };
    const bool is_news = model_.graph.sha256 != kept_.graph.sha256 || !std::ranges::all_of(model_.data, is_as_kept);
    if (needs_proof && is_news && !model_.data.empty() && !is_one_version(last)) return nullptr;
    with_context(name, [&] { checksum_.check_data(model_); });
    if (cache_ != nullptr) cache_->keep(url, model_, added_);
    return loaded;
  }

  // Whether run() threw because of the server, or of the way to it.
  bool was_unavailable() const { return was_unavailable_; }

 private:
  std::optional<Validators> ask(const std::string& url, Transfer wanted) {
    wanted.request = download_.request;
    wanted.request.url = url;
    wanted.is_needed = !has_copy_;
    return with_context([&] { return public_url(url); },
                        [&] {
                          try {
                            return transfer(download_.fetcher, wanted);
                          } catch (const Unavailable&) {
                            was_unavailable_ = true;
                            throw;
                          }
                        });
  }

  bool is_current(const std::string& url, KeptFile& file) {
    Sha256 sum;
    const std::optional<Validators> version = ask(url, {.known = file.version,
                                                        .most_bytes = download_.most_bytes,
                                                        .start = [&] { sum = {}; },
                                                        .write = [&](std::string_view piece) { sum.add(piece); }});
    if (!version) return true;
    file.version = *version;
    return sum.finish() == file.sha256;
  }

  // If each earlier file is still as it came, then they all were when the last one came.
  bool is_one_version(const std::string& last) {
    const std::string& url = download_.request.url;
    return is_current(url, model_.graph) && std::ranges::all_of(model_.data, [&](auto& each) {
             return each.first == last || is_current(url_beside(url, each.first), each.second);
           });
  }

  // The folder is Tenon's own, and no file in it is ever rewritten.
  std::string_view map(const Path& path) { return counted(files_->store.add(path, FileAccess::kMap)); }
  std::string_view map_kept(const KeptFile& file) { return map(cache_->path_of(file)); }

  std::string_view counted(std::string_view bytes) {
    room_ -= std::min<uint64_t>(room_, bytes.size());
    return bytes;
  }

  // `file` comes as it was last recorded, and leaves as it is now.
  std::string_view get(const std::string& url, KeptFile& file) {
    if (cache_ == nullptr) return get_into_memory(url, file);
    std::unique_ptr<PendingFile> pending;
    const std::optional<Validators> version =
        ask(url, {.known = cache_->is_whole(file) ? file.version : Validators(),
                  .most_bytes = room_,
                  .start = [&] { pending = cache_->start_file(); },
                  .write = [&](std::string_view piece) { pending->write(piece); }});
    if (!version) return map_kept(file);
    // The checksum is of what the disk has, and not of what went by.
    const Path stored = pending->finish();
    file = {.sha256 = sha256_of_file(stored), .version = *version};
    if (cache_->is_whole(file)) return map_kept(file);
    auto [twin, is_first] = added_bytes_.try_emplace(file.sha256);
    if (!is_first) return twin->second;
    added_[file.sha256] = std::move(pending);
    return twin->second = map(stored);
  }

  std::string_view get_into_memory(const std::string& url, KeptFile& file) {
    LargeString bytes;
    const std::optional<Validators> version = ask(url, {.most_bytes = room_,
                                                        .start = [&] { bytes.clear(); },
                                                        .write = [&](std::string_view piece) { bytes += piece; }});
    file = {.sha256 = sha256_of(bytes), .version = version.value_or(Validators())};
    return counted(files_->store.add(std::move(bytes)));
  }

  const Download& download_;
  const Checksum& checksum_;
  const DownloadCache* cache_;
  KeptModel kept_;
  bool has_copy_;
  uint64_t room_ = download_.most_bytes;
  bool was_unavailable_ = false;
  KeptModel model_;

  // By checksum. Windows can only remove them once `files_` has gone.
  std::map<std::string, std::unique_ptr<PendingFile>> added_;
  std::map<std::string, std::string_view> added_bytes_;
  std::shared_ptr<ModelFiles> files_ = std::make_shared<ModelFiles>(public_url(download_.request.url));
};

Loaded load_kept(const std::string& url, const DownloadCache& cache, const KeptModel& kept, const ModelLoader& load) {
  const auto files = std::make_shared<ModelFiles>(public_url(url));
  const auto map = [&](const KeptFile& file) { return files->store.add(cache.path_of(file), FileAccess::kMap); };
  files->set_bytes(map(kept.graph));
  Loaded loaded = load_with(files, load, [&](const std::string& location) {
    if (!kept.data.contains(location)) fail(TENON_NOT_FOUND, "the kept download lacks ", quote(location));
    return map(kept.data.at(location));
  });
  std::map<std::string, std::unique_ptr<PendingFile>> nothing_new;
  cache.keep(url, kept, nothing_new);
  return loaded;
}

}  // namespace

Loaded fetch_model(const Download& download, const ModelLoader& load) {
  const std::string& url = download.request.url;
  const Checksum checksum(download.sha256);
  if (const std::optional<Path> path = file_of_url(url)) return load_local(*path, download.access, checksum, load);

  const DownloadCache cache(download.cache_dir, download.most_bytes);
  const bool keeps = !download.cache_dir.empty() && download.request.method == "GET";
  KeptModel kept = keeps ? cache.record_of(url) : KeptModel();
  const bool has_copy = keeps && checksum.admits(kept) && cache.is_whole(kept.graph) &&
                        std::ranges::all_of(kept.data, [&](auto& each) { return cache.is_whole(each.second); });
  if (has_copy && !checksum.graph.empty()) return load_kept(url, cache, kept, load);
  for (int version = 0; version < kMostVersions; ++version) {
    Downloader downloader(download, checksum, keeps ? &cache : nullptr, kept, has_copy);
    try {
      if (Loaded loaded = downloader.run(load, version == 0)) return loaded;
    } catch (const Error&) {
      if (!has_copy || !downloader.was_unavailable()) throw;
      return load_kept(url, cache, kept, load);
    }
  }
  fail(TENON_IO_ERROR, public_url(url), ": the model kept changing while it was being fetched");
}

}  // namespace tenon::core
