// A session, and its runs.
#pragma once

#include <unordered_map>

#include "library/model_loading.hpp"
#include "library/profile_file.hpp"
#include "library/run_options.hpp"

struct OrtSession {
 public:
  OrtSession(std::shared_ptr<const tenon::ort::ConfiguredHost> host, tenon::Session made,
             const OrtSessionOptions& options);
  OrtSession(const OrtSession&) = delete;
  OrtSession& operator=(const OrtSession&) = delete;
  ~OrtSession();

  // Throws if the model has none of that name.
  size_t output_index(std::string_view name) const;

  // NULL unless it is being profiled.
  std::shared_ptr<const tenon::ort::ProfileFile> profile() const;

  // Returns the file's name, or nothing.
  std::string end_profile();

  // The session's release waits for the work, though not for `on_end`.
  void start_task(std::function<void()> work, tenon::TaskOptions<void> options);

  tenon::Session session;
  std::vector<tenon_port> inputs;
  std::vector<tenon_port> optional_inputs;
  std::vector<tenon_port> outputs;
  uint64_t profile_start_ns = 0;

 private:
  std::shared_ptr<const tenon::ort::ConfiguredHost> host_;
  std::unordered_map<std::string_view, size_t> output_indexes_;
  mutable std::mutex profile_mutex_;
  std::shared_ptr<const tenon::ort::ProfileFile> profile_;
  std::mutex tasks_mutex_;
  std::vector<tenon::Task<void>> tasks_;
};

namespace tenon::ort {

// The lists that a client gives to a run, of equal lengths two by two.
struct RunLists {
  std::span<const char* const> input_names;
  std::span<const OrtValue* const> inputs;
  std::span<const char* const> output_names;
  std::span<OrtValue*> outputs;  // one that is NULL gets a new value, if the run succeeds
};

// `options` may be NULL.
void run(OrtSession& session, const OrtRunOptions* options, const RunLists& lists);

}  // namespace tenon::ort
