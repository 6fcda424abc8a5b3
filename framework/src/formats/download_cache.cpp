#include "formats/download_cache.hpp"

#include "base/cancel.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"
#include "platform/folders.hpp"

namespace tenon::core {
namespace {

constexpr size_t kDigits = 64;
constexpr std::string_view kFileSuffix = ".download";
constexpr std::string_view kRecordSuffix = ".record";

constexpr auto kIgnore = [](tenon_status, const char*) {};

KeptModel read_record(const Path& file) {
  KeptModel model;
  sdk::catch_all(
      [&] {
        const std::string bytes = read_file(file);
        Decoder record(bytes);
        auto read = record.read<KeptModel>();
        record.expect_end();
        model = std::move(read);
      },
      kIgnore);
  return model;
}

std::set<std::string> checksums_in(const KeptModel& model) {
  std::set<std::string> all{model.graph.sha256};
  for (const auto& [location, file] : model.data) all.insert(file.sha256);
  std::erase_if(all, [](const std::string& each) { return !is_sha256(each); });
  return all;
}

}  // namespace

std::string sha256_of(std::string_view bytes) {
  constexpr size_t kPiece = size_t{1} << 20;
  Sha256 sum;
  for (size_t at = 0; at < bytes.size(); at += kPiece) {
    throw_if_cancelled();
    sum.add(bytes.substr(at, kPiece));
  }
  return sum.finish();
}

std::string sha256_of_file(const Path& file) {
  Sha256 sum;
  read_pieces(file, [&](std::string_view piece) {
    throw_if_cancelled();
    sum.add(piece);
  });
  return sum.finish();
}

bool is_sha256(std::string_view text) { return text.size() == kDigits && is_hexadecimal(text); }

Path DownloadCache::path_of(const KeptFile& file) const { return folder_ / concat(file.sha256, kFileSuffix); }
Path DownloadCache::record_file(const std::string& url) const {
  return folder_ / concat(sha256_of(url), kRecordSuffix);
}

KeptModel DownloadCache::record_of(const std::string& url) const { return read_record(record_file(url)); }

bool DownloadCache::is_whole(KeptFile& file) const {
  const std::string stamp = is_sha256(file.sha256) ? file_stamp(path_of(file)) : "";
  if (stamp.empty()) return false;
  if (stamp == file.stamp) return true;
  std::string found;
  sdk::catch_all([&] { found = sha256_of_file(path_of(file)); }, kIgnore);
  throw_if_cancelled();
  if (found != file.sha256) return false;
  // It may have been copied in, or made by a release that let others read it.
  file.stamp = make_private(path_of(file)) ? file_stamp(path_of(file)) : stamp;
  return true;
}

std::unique_ptr<PendingFile> DownloadCache::start_file() const {
  make_folders(folder_, Readers::kUser);
  return std::make_unique<PendingFile>(folder_ / "a download", Readers::kUser);
}

// The model has loaded, so a failure here only costs another download.
void DownloadCache::keep(const std::string& url, KeptModel model,
                         std::map<std::string, std::unique_ptr<PendingFile>>& added) const {
  const KeptModel before = record_of(url);
  if (added.empty() && encoded(before) == encoded(model)) return touch(record_file(url));
  sdk::catch_all(
      [&] {
        for (const auto& [sha256, file] : added) file->commit(path_of({sha256}));
        const auto stamp = [&](KeptFile& file) {
          if (added.contains(file.sha256)) file.stamp = file_stamp(path_of(file));
        };
        stamp(model.graph);
        for (auto& [location, file] : model.data) stamp(file);
        write_file_atomically(record_file(url), {encoded(model)}, Readers::kUser);
        trim(record_file(url), before);
      },
      kIgnore);
}

// A file that no record names may be one that another process is about to record, unless it is old.
void DownloadCache::trim(const Path& newest, const KeptModel& replaced) const {
  using Time = std::chrono::system_clock::time_point;
  PendingFile::sweep(folder_);
  const std::vector<Path> entries = list_folder(folder_).entries;
  std::multimap<Time, Path, std::greater<>> records;
  for (const Path& file : entries) {
    if (has_hexadecimal_name(file, "", kDigits, kRecordSuffix))
      records.emplace(file == newest ? Time::max() : file_status(file).value_or(FileStatus()).written, file);
  }
  std::set<std::string> needed;
  std::set<std::string> dropped = checksums_in(replaced);
  uint64_t total = 0;
  for (const auto& [time, record] : records) {
    std::set<std::string> own = checksums_in(read_record(record));
    for (const std::string& each : own)
      total += needed.contains(each) ? 0 : file_status(path_of({each})).value_or(FileStatus()).bytes;
    const bool fits = total <= most_bytes_ || record == newest;
    (fits ? needed : dropped).merge(own);
    if (!fits) remove_file(record);
  }
  for (const Path& file : entries) {
    const std::string name = to_utf8(file.stem());
    if (!has_hexadecimal_name(file, "", kDigits, kFileSuffix) || needed.contains(name)) continue;
    if (dropped.contains(name) || is_a_day_old(file)) remove_file(file);
  }
}

}  // namespace tenon::core
