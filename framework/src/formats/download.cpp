// A kept download is named for its checksum. A record for each URL says which one that gave last.
#include "formats/download.hpp"

#include "base/cancel.hpp"
#include "base/codec.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"
#include "platform/folders.hpp"

namespace tenon::core {
namespace {

struct Record {
  std::string sha256;
  std::string stamp;  // of the file, when it was last seen to have that checksum
  std::string etag;
  std::string last_modified;
  TENON_FIELDS(sha256, stamp, etag, last_modified)
};

std::string sha256_of(std::string_view bytes) {
  constexpr size_t kPiece = size_t{1} << 20;
  Sha256 sum;
  for (size_t at = 0; at < bytes.size(); at += kPiece) {
    throw_if_cancelled();
    sum.add(bytes.substr(at, kPiece));
  }
  return sum.finish();
}

bool is_sha256(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void require_checksum(const std::string& found, const std::string& wanted) {
  if (!wanted.empty() && found != wanted) invalid("its SHA-256 is ", found, "; expected ", wanted);
}

void require_success(const ResponseHead& head) {
  if (head.status == 200 || head.status == 203) return;
  fail(head.status == 404 || head.status == 410 ? TENON_NOT_FOUND : TENON_IO_ERROR, "the server answered with status ",
       head.status);
}

class Downloader {
 public:
  explicit Downloader(const Download& download) : download_(download) {}
  Downloader(const Downloader&) = delete;
  Downloader& operator=(const Downloader&) = delete;
  ~Downloader() {
    for (const Path& file : added_) remove_file(file);
  }

  std::unique_ptr<FileBytes> get(const std::string& url, const std::string& sha256) {
    WebRequest request = download_.request;
    request.url = url;
    if (!download_.cache_dir.empty() && request.method == "GET")
      return std::make_unique<FileBytes>(through_cache(request, sha256));
    std::string bytes;
    fetch(download_.fetcher, request, {require_success, [&](std::string_view piece) { bytes += piece; }});
    if (!sha256.empty()) require_checksum(sha256_of(bytes), sha256);
    return std::make_unique<FileBytes>(std::move(bytes));
  }

  void keep() {
    added_.clear();
    for (const auto& [url, record] : records_) {
      const std::string before = record_of(url).sha256;
      if (is_sha256(before) && before != record.sha256) remove_file(file_of(before));
      sdk::catch_all([&] { write_file_atomically(record_file(url), {encoded(record)}); },
                     [](tenon_status, const char*) {});
    }
  }

 private:
  Path file_of(const std::string& sha256) const { return download_.cache_dir / (sha256 + ".download"); }
  Path record_file(const std::string& url) const { return download_.cache_dir / (sha256_of(url) + ".record"); }

  Record record_of(const std::string& url) const {
    Record record;
    sdk::catch_all([&] { record = Decoder(read_file(record_file(url))).read<Record>(); },
                   [](tenon_status, const char*) {});
    return record;
  }

  bool is_whole(const Record& record) const {
    const std::string stamp = is_sha256(record.sha256) ? file_stamp(file_of(record.sha256)) : "";
    return !stamp.empty() &&
           (stamp == record.stamp || sha256_of(MappedFile(file_of(record.sha256)).bytes()) == record.sha256);
  }

  Path through_cache(WebRequest request, const std::string& sha256) {
    Record record = record_of(request.url);
    if (!sha256.empty() && record.sha256 != sha256) record = {sha256};
    const Record known = record;
    const bool has_copy = is_whole(record);
    if (has_copy && !record.etag.empty()) request.headers.emplace_back("If-None-Match", record.etag);
    if (has_copy && !record.last_modified.empty())
      request.headers.emplace_back("If-Modified-Since", record.last_modified);
    if (!has_copy || sha256.empty()) refresh(request, sha256, has_copy, record);
    record.stamp = file_stamp(file_of(record.sha256));
    if (encoded(record) != encoded(known)) records_[request.url] = record;
    return file_of(record.sha256);
  }

  void refresh(const WebRequest& request, const std::string& sha256, bool has_copy, Record& record) {
    std::optional<PendingFile> file;
    Sha256 sum;
    bool has_answered = false;
    const auto begin = [&](const ResponseHead& head) {
      has_answered = true;
      if (has_copy && head.status == 304) return;
      require_success(head);
      prepare_folder();
      file.emplace(download_.cache_dir / "a download");
      record = {.etag = head.header("etag"), .last_modified = head.header("last-modified")};
    };
    const auto write = [&](std::string_view piece) {
      if (file) file->write(piece);
      sum.add(piece);
    };
    try {
      fetch(download_.fetcher, request, {begin, write});
    } catch (const Error& error) {
      if (!has_copy || has_answered || error.status() != TENON_IO_ERROR) throw;
    }
    if (!file) return;
    record.sha256 = sum.finish();
    require_checksum(record.sha256, sha256);
    if (file_stamp(file_of(record.sha256)).empty()) added_.push_back(file_of(record.sha256));
    // On Windows, a copy that is in use can't be replaced.
    if (!is_whole(record)) file->commit(file_of(record.sha256));
  }

  // A process that was killed may have left a part of a download.
  void prepare_folder() const {
    make_folders(download_.cache_dir);
    const auto long_ago = std::chrono::system_clock::now() - std::chrono::hours(24);
    for (const Path& file : list_folder(download_.cache_dir).entries) {
      if (to_utf8(file.filename()).starts_with(".tenon-") &&
          file_status(file).value_or(FileStatus()).written < long_ago)
        remove_file(file);
    }
  }

  const Download& download_;
  std::vector<Path> added_;
  std::map<std::string, Record> records_;  // by URL
};

}  // namespace

void fetch_model(const Download& download, const std::function<void(std::shared_ptr<ModelFiles>)>& load) {
  const std::string& url = download.request.url;
  const std::string sha256 = to_lower(download.sha256);
  if (!sha256.empty() && !is_sha256(sha256))
    invalid(quote(download.sha256), " is no SHA-256; expected 64 hexadecimal digits");
  if (const std::optional<Path> path = file_of_url(url)) {
    const std::shared_ptr<ModelFiles> files = ModelFiles::open(*path);
    if (!sha256.empty())
      with_context([&] { return files->name(); }, [&] { require_checksum(sha256_of(files->bytes()), sha256); });
    return load(files);
  }
  Downloader downloader(download);
  const auto get = [&](const std::string& from, const std::string& sum) {
    return with_context([&] { return public_url(from); }, [&] { return downloader.get(from, sum); });
  };
  const auto files = ModelFiles::of(public_url(url), get(url, sha256));
  files->fetch_beside = [&](const std::string& location) { return get(url_beside(url, location), ""); };
  load(files);
  files->fetch_beside = nullptr;
  downloader.keep();
}

}  // namespace tenon::core
