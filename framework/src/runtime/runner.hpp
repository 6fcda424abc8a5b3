// What sessions and eager scopes share: their options, and how they start a run for the app.
#pragma once

#include "runtime/deployment.hpp"

namespace tenon::core {

struct SessionOptions {
  DeviceSelector backend;          // comes first, unless it is empty
  bool strict = false;             // no node may be computed on another backend
  size_t max_concurrent_runs = 0;  // 0 for one on each processor
  bool realtime = false;           // in this process, on the caller's thread, and with no moves of its own

  size_t concurrency() const;
  RoutingRequest routing_request(Host& host) const {
    return resolve_request(host, {.preferred = backend, .strict = strict, .is_in_process_only = realtime});
  }
};

// What the app gives with a run.
struct AppOptions {
  const CancelFlag* cancel = nullptr;
  Profile* profile = nullptr;
  std::span<const int32_t> keep_on_device;
  std::span<const size_t> replaced_inputs;
  Contributors* contributors = nullptr;
};

// What a session or an eager scope adds to each of its runs.
class Runner {
 public:
  Runner(Host& host, bool is_alone);

  void run(Deployment& deployment, std::span<const Tensor* const> inputs, std::span<Tensor> outputs,
           const AppOptions& given);

 private:
  Host& host_;
  bool is_alone_;
  int64_t fresh_seed_;
  std::atomic<uint64_t> count_{0};
};

}  // namespace tenon::core
