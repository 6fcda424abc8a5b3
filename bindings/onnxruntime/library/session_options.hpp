// What a client asks of a session. Only what changes Tenon's work, or can be read back, is kept.
#pragma once

#include "library/environment.hpp"
#include "library/pairs.hpp"
#include "library/values.hpp"

struct OrtSessionOptions {
  tenon::ort::Entries config;
  tenon::ort::HostSettings host;
  bool uses_global_threads = false;

  std::map<std::string, int64_t> sizes_by_name;
  std::map<std::string, int64_t> sizes_by_denotation;  // in lower case
  std::map<std::string, tenon::ort::ValuePtr> shared_initializers;
  std::map<std::string, tenon::ort::ValuePtr> external_initializers;
  std::map<std::string, std::span<const std::byte>> data_files;
  std::filesystem::path saved_model;

  std::optional<std::filesystem::path> profile_prefix;
  tenon::ort::Logger logger;
  int log_level = -1;  // the environment's

  bool uses_memory_pattern = true;
  ExecutionMode execution_mode = ORT_SEQUENTIAL;

  // Another thread may set it while a session is being made. Clones share it.
  std::shared_ptr<std::atomic<bool>> cancels_loading = std::make_shared<std::atomic<bool>>(false);

  std::string entry(std::string_view key) const {
    const char* value = tenon::ort::value_of(config, key);
    return value != nullptr ? value : "";
  }
};

namespace tenon::ort {

// Denotations are alike in any case.
std::string lower_case(std::string_view text);

}  // namespace tenon::ort
