// A graph on some devices, which moves to others when they fail it. Any number of threads may run it at once.
#pragma once

#include "base/published.hpp"
#include "routing/placer.hpp"
#include "routing/summary.hpp"
#include "runtime/execution_pool.hpp"

namespace tenon::core {

class Bodies;

class Deployment {
 public:
  struct Setup {
    Host& host;
    const Graph& graph;
    std::string name;  // of the model, for events; empty for none
    size_t max_concurrent_runs = 1;
    bool verifies = false;  // compares each plan's first run with a device in this process
    bool folds = true;      // the constant parts of lowerings
  };

  Deployment(Setup setup, Aim aim);
  ~Deployment();

  const Setup& setup() const { return setup_; }
  Aim aim() const;
  std::shared_ptr<ExecutionPool> current() const { return current_.get(); }

  // With the bodies that have run so far.
  RoutingSummary routing() const;

  // As Execution::run. A part that its device refuses moves on for good; one whose device is lost may come back.
  void run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options = {});

  // Moves to better devices, if there are any, while the runs go on.
  void reconsider();

  // The same with a changed aim, and no grudge against any device. If it throws, this graph's aim is as it was.
  void aim_again(const std::function<void(Aim&)>& change);

  // Frees the memory that runs work in, but for the runs in progress.
  void trim() const;

 private:
  void replan(Refusals& passing, std::optional<Refused> cause);
  void note(const Refused& refused, Refusals& lasting, Refusals& passing) const;
  void verify(ExecutionPool& pool, std::span<const Tensor* const> inputs, std::span<const Tensor> outputs,
              RunOptions options) const;
  void announce(const ExecutionPool& next, const std::optional<Refused>& cause) const;

  Setup setup_;
  std::unique_ptr<Bodies> bodies_;

  std::mutex replan_mutex_;
  Aim aim_;  // changes under both mutexes
  Refusals refusals_;

  mutable std::mutex aim_mutex_;
  Published<ExecutionPool> current_;
};

}  // namespace tenon::core
