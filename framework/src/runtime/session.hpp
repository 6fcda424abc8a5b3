// A model, ready to run on a host's devices. Any number of threads may run it at once.
#pragma once

#include "routing/summary.hpp"
#include "runtime/deployment.hpp"
#include "runtime/model.hpp"

namespace tenon::core {

struct SessionOptions {
  DeviceSelector backend;          // comes first, unless it is empty
  bool strict = false;             // no node may be computed on another backend
  size_t max_concurrent_runs = 0;  // 0 for one on each processor
};

// Where each node would run. Nothing is prepared, and an unsupported node is no error.
RoutingSummary preview_routing(Host& host, const Model& model, const SessionOptions& options);

class Session {
 public:
  Session(std::shared_ptr<Host> host, std::shared_ptr<const Model> model, const SessionOptions& options);

  const Model& model() const { return *model_; }

  // Of the last run, or of the next if there has been none.
  RoutingSummary routing() const;

  // As Deployment::run, and checks the inputs.
  void run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const CancelFlag* cancel = nullptr,
           Profile* profile = nullptr);

  // As Deployment::trim.
  void trim();

  // Whether all that it was doing in the background ended in time.
  bool wait_until_settled(Milliseconds patience) { return jobs_.wait_until_idle(patience); }

 private:
  Deployment::Setup deployment_setup() const;
  Deployment& deployment_for(std::span<const Tensor* const> inputs);
  void start_race(std::span<const Tensor* const> inputs);
  void reconsider_soon();

  std::shared_ptr<Host> host_;
  std::shared_ptr<const Model> model_;
  size_t max_concurrent_runs_;
  Aim aim_;
  int64_t fresh_seed_;
  std::atomic<uint64_t> run_count_{0};
  Graph graph_;
  std::optional<Deployment> usual_;

  // For runs below min_offload_flops. Their inputs' total size stands for their work, once that has been measured.
  std::atomic<bool> weighs_runs_{false};
  std::atomic<size_t> largest_small_{0};
  std::atomic<size_t> smallest_large_{SIZE_MAX};
  std::mutex small_mutex_;
  std::optional<Deployment> small_;
  std::atomic<Deployment*> last_used_{nullptr};

  std::atomic<bool> awaits_race_{false};
  std::atomic<bool> will_reconsider_{false};
  Jobs jobs_;
  std::shared_ptr<void> subscription_;  // last, so that it ends first
};

}  // namespace tenon::core
