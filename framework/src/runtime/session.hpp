// A model, ready to run on a host's devices. Any number of threads may run it at once.
#pragma once

#include <list>

#include "runtime/concat_caches.hpp"
#include "runtime/model.hpp"
#include "runtime/runner.hpp"

namespace tenon::core {

// Where each node would run. Nothing is prepared, and an unsupported node is no error.
RoutingSummary preview_routing(Host& host, const Model& model, const SessionOptions& options);

// What a run gives and takes, where that isn't the model's usual inputs and all of its outputs.
struct Signature {
  std::set<std::string> optional_inputs;
  std::vector<size_t> outputs;  // empty for all
  CacheNames concat_caches{};   // that a state would like to append to in place

  bool operator==(const Signature&) const = default;
};

class Session {
 public:
  // The model as runs of one signature need it: the other optional inputs are constants, and nothing is computed that
  // only the other outputs need.
  struct Variant {
    Signature signature;
    std::shared_ptr<const Model> model;  // has its inputs
    Graph graph;
    bool appends_to_concat_caches = false;  // its graph then has more inputs than the model
    std::optional<Deployment> deployment;
  };
  using VariantPtr = std::shared_ptr<Variant>;

  Session(std::shared_ptr<Host> host, std::shared_ptr<const Model> model, const SessionOptions& options);

  const Model& model() const { return *usual_->model; }

  Host& host() const { return *host_; }

  // The usual one takes no lock. The latest few others are kept.
  VariantPtr variant(const Signature& signature);

  // Of the last run, or of the next if there has been none.
  RoutingSummary routing() const;

  // As Deployment::run, and checks the inputs.
  void run(Variant& variant, InputList inputs, std::span<Tensor> outputs, const AppOptions& given);
  void run(InputList inputs, std::span<Tensor> outputs) { run(*usual_, inputs, outputs, {}); }

  // As tenon_session_use_backend.
  void use_backend(const DeviceSelector& backend);

  // As Deployment::trim.
  void trim();

  // Whether all that it was doing in the background ended in time.
  bool wait_until_settled(Milliseconds patience);

 private:
  void deploy(Variant& variant, const RoutingRequest& routing_request);
  std::vector<VariantPtr> variants() const;
  void reconsider_soon();

  std::shared_ptr<Host> host_;
  SessionOptions options_;
  Runner runner_;
  VariantPtr usual_;

  mutable std::mutex others_mutex_;
  std::list<VariantPtr> others_;  // the latest to be asked for first
  std::atomic<bool> ran_another_{false};

  std::atomic<bool> will_reconsider_{false};
  Jobs jobs_;
  std::shared_ptr<void> subscription_;  // last, so that it ends first
};

}  // namespace tenon::core
