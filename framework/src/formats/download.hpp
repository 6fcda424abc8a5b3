// A model from a URL, and the folder that keeps downloads.
#pragma once

#include "formats/model_files.hpp"
#include "platform/fetch.hpp"

namespace tenon::core {

struct Download {
  Fetcher fetcher;
  WebRequest request;
  std::string sha256;  // empty for any
  Path cache_dir;      // empty for none
};

// Calls `load` with the model's files, which may fetch more until it returns. If it throws, nothing new is kept.
void fetch_model(const Download& download, const std::function<void(std::shared_ptr<ModelFiles>)>& load);

}  // namespace tenon::core
