// A model from a URL. Its graph and its data files are one unit: they always come from one version.
#pragma once

#include "formats/model_files.hpp"
#include "platform/fetch.hpp"

namespace tenon::core {

struct Download {
  Fetcher fetcher;
  WebRequest request;
  std::string sha256;                     // "GRAPH" or "GRAPH+DATA"; empty for any
  Path cache_dir;                         // empty for none
  uint64_t most_bytes = UINT64_MAX;       // of one model, and of all that are kept
  FileAccess access = FileAccess::kCopy;  // for a URL that names a file
};

// Makes a model of files that may fetch more until it returns.
using ModelLoader = std::function<std::shared_ptr<const void>(std::shared_ptr<ModelFiles>)>;

// Returns what `load` made. It is called again if the version changes meanwhile. After a failure nothing new is kept.
std::shared_ptr<const void> fetch_model(const Download& download, const ModelLoader& load);

}  // namespace tenon::core
