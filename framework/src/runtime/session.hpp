// A model, ready to run on a host's devices. Any number of threads may run it at once.
#pragma once

#include "runtime/execution_pool.hpp"
#include "runtime/model.hpp"

namespace tenon::core {

struct SessionOptions {
  DeviceSelector backend;          // comes first, unless it is empty
  bool strict = false;             // no node may be computed on another backend
  size_t max_concurrent_runs = 0;  // 0 for one on each processor
};

// Where each node would run. Nothing is prepared, and an unsupported node is no error.
std::vector<Placement> preview_placements(const Host& host, const Model& model, const SessionOptions& options);

class Session {
 public:
  Session(std::shared_ptr<const Host> host, std::shared_ptr<const Model> model, const SessionOptions& options);

  const Model& model() const { return *model_; }
  std::vector<Placement> placements() const { return current()->plan().placements(); }

  // As Execution::run, and checks the inputs. If a device refuses its part, that moves to the next device for good.
  void run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const CancelFlag* cancel = nullptr);

 private:
  std::shared_ptr<ExecutionPool> current() const;
  void replan(Refusals refusals, std::optional<Refused> cause);
  void recover(const std::shared_ptr<ExecutionPool>& failed, const Refused& cause);

  std::shared_ptr<const Host> host_;
  std::shared_ptr<const Model> model_;
  RoutingPolicy policy_;
  size_t max_concurrent_runs_;
  Graph graph_;

  std::mutex replan_mutex_;
  Refusals refusals_;
  mutable std::mutex current_mutex_;
  std::shared_ptr<ExecutionPool> current_;
};

}  // namespace tenon::core
