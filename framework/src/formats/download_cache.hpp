// The folder that keeps downloads. Several processes may share it.
//
// A file is named for its SHA-256, and never changes. A record for each URL names the files of one version of its
// model, and is replaced whole once they are all there, so a reader never finds parts of two.
#pragma once

#include <map>

#include "base/codec.hpp"
#include "formats/transfer.hpp"

namespace tenon::core {

struct KeptFile {
  std::string sha256;
  std::string stamp;  // of the file, when it was last seen to have that checksum
  Validators version;
  TENON_FIELDS(sha256, stamp, version.etag, version.last_modified)
};

struct KeptModel {
  KeptFile graph;
  std::map<std::string, KeptFile> data;  // by location
  TENON_FIELDS(graph, data)
};

class DownloadCache {
 public:
  DownloadCache(Path folder, uint64_t most_bytes) : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  // It is empty if there is none.
  KeptModel record_of(const std::string& url) const;

  // Whether the file is there and has its checksum. It brings the stamp up to date.
  bool is_whole(KeptFile& file) const;

  Path path_of(const KeptFile& file) const;
  std::unique_ptr<PendingFile> start_file() const;

  // Commits `added`, which are by checksum, and then the record. The models that were used longest ago make room.
  void keep(const std::string& url, KeptModel model, std::map<std::string, std::unique_ptr<PendingFile>>& added) const;

 private:
  Path record_file(const std::string& url) const;
  void trim(const Path& newest, const KeptModel& replaced) const;

  Path folder_;
  uint64_t most_bytes_;
};

// In lower case. They heed cancellation.
std::string sha256_of(std::string_view bytes);
std::string sha256_of_file(const Path& file);
bool is_sha256(std::string_view text);

}  // namespace tenon::core
