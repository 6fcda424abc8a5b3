// A model, ready to run on a host's devices. Any number of threads may run it at once.
#pragma once

#include "runtime/model.hpp"
#include "runtime/runner.hpp"

namespace tenon::core {

// Where each node would run. Nothing is prepared, and an unsupported node is no error.
RoutingSummary preview_routing(Host& host, const Model& model, const SessionOptions& options);

class Session {
 public:
  Session(std::shared_ptr<Host> host, std::shared_ptr<const Model> model, const SessionOptions& options);

  const Model& model() const { return *model_; }

  // Of the last run, or of the next if there has been none.
  RoutingSummary routing() const;

  // As Deployment::run, and checks the inputs.
  void run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const AppOptions& given = {});

  // As tenon_session_use_backend.
  void use_backend(const DeviceSelector& backend);

  // As Deployment::trim.
  void trim();

  // Whether all that it was doing in the background ended in time.
  bool wait_until_settled(Milliseconds patience) { return jobs_.wait_until_idle(patience); }

 private:
  Deployment::Setup deployment_setup() const;
  Deployment& deployment_for(std::span<const Tensor* const> inputs);
  Deployment& variant(std::optional<Deployment>& own, double flops);
  std::vector<Deployment*> deployments();
  void start_race(std::span<const Tensor* const> inputs);
  void reconsider_soon();

  std::shared_ptr<Host> host_;
  std::shared_ptr<const Model> model_;
  SessionOptions options_;
  Runner runner_;
  Graph graph_;
  std::optional<Deployment> usual_;

  // For runs below min_offload_flops. Their inputs' total size stands for their work, once that has been measured.
  std::atomic<bool> weighs_runs_{false};
  std::atomic<size_t> largest_small_{0};
  std::atomic<size_t> smallest_large_{SIZE_MAX};
  std::mutex variants_mutex_;
  std::optional<Deployment> small_;
  std::optional<Deployment> away_;  // for a small model whose inputs are on a worker's device
  std::atomic<Deployment*> last_used_{nullptr};

  std::atomic<bool> awaits_race_{false};
  std::atomic<bool> will_reconsider_{false};
  Jobs jobs_;
  std::shared_ptr<void> subscription_;  // last, so that it ends first
};

}  // namespace tenon::core
