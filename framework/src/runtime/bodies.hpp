// The graphs within a deployed graph. Each gets a deployment of its own when it is first run.
#pragma once

#include <list>

#include "runtime/deployment.hpp"

namespace tenon::core {

class Bodies final : public BodyRunner {
 public:
  explicit Bodies(Deployment& outer) : outer_(outer) {}

  void run_body(const Node& node, const Body& body, std::span<const Tensor> inputs, std::vector<Tensor>& outputs,
                const RunOptions& options, BodyMemo& memo) override;
  void run_deferred(const Node& node, std::span<const Tensor> inputs, std::vector<Tensor>& outputs,
                    const RunOptions& options, BodyMemo& memo) override;

  struct Inner {
    Graph graph;
    std::optional<Deployment> deployment;
  };

  // Those that have been prepared; of a deferred node only the latest.
  std::vector<std::shared_ptr<Inner>> prepared() const;

  void trim() const;

 private:
  // A deferred node, by an output, and what its inputs were.
  using Variant = std::pair<ValueId, Dims>;

  std::shared_ptr<Inner> deploy(Graph graph, std::function<uint64_t()> digest = nullptr) const;
  std::shared_ptr<Inner> variant_for(const Node& node, std::span<const Tensor> inputs, const Dims& signature);

  Deployment& outer_;
  mutable std::mutex mutex_;
  std::map<const Body*, std::shared_ptr<Inner>> bodies_;
  std::list<std::pair<Variant, std::shared_ptr<Inner>>> variants_;  // the latest to run first
};

// A body's graph, with the constants that the outer graph has for it by now.
Graph graph_of(const Body& body, const Node& node, const Graph& outer);

}  // namespace tenon::core
