// The host's verdicts on one graph, which is known by its content.
#pragma once

#include "graph/graph.hpp"
#include "registry/host.hpp"

namespace tenon::core {

// Any number of threads may use it at once.
class ModelVerdicts {
 public:
  // `digest`, if there is one, stands for the graph's content. It is only called once a device's verdict is needed.
  ModelVerdicts(Host& host, const Graph& graph, std::function<uint64_t()> digest = nullptr)
      : host_(host), graph_(graph), make_digest_(std::move(digest)) {}

  Host& host() const { return host_; }
  const Graph& graph() const { return graph_; }
  uint64_t digest() const;

  DeviceVerdict of(const Device& device) const { return host_.verdicts().get(key(device)); }

  void add_trial(const Device& device, const TrialRecord& trial, double first_run_seconds = 0) const;
  void add_fault(const Device& device, const std::string& fault) const;

  // The device has to earn the model again.
  void revoke(const Device& device) const;

  // Of the device's verdict among the host's.
  std::string key(const Device& device) const;

 private:
  Host& host_;
  const Graph& graph_;
  std::function<uint64_t()> make_digest_;
  mutable std::atomic<uint64_t> digest_{0};
};

}  // namespace tenon::core
