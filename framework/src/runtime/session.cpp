#include "runtime/session.hpp"

#include "graph/passes.hpp"
#include "platform/system.hpp"
#include "runtime/folding.hpp"

namespace tenon::core {
namespace {

Graph optimized_graph(const Host& host, const Model& model) {
  Graph graph = model.graph();
  if (model.has_problems()) return graph;
  fold_constants(graph, host);
  recognize_composites(graph);
  simplify(graph);
  return graph;
}

}  // namespace

std::vector<Placement> preview_placements(const Host& host, const Model& model, const SessionOptions& options) {
  const RoutingPolicy policy = RoutingPolicy::of(host, options.backend, options.strict);
  return with_context([&] { return model.name(); },
                      [&] { return route(optimized_graph(host, model), policy).placements; });
}

Session::Session(std::shared_ptr<const Host> host, std::shared_ptr<const Model> model, const SessionOptions& options)
    : host_(std::move(host)),
      model_(std::move(model)),
      policy_(RoutingPolicy::of(*host_, options.backend, options.strict)),
      max_concurrent_runs_(options.max_concurrent_runs != 0 ? options.max_concurrent_runs : available_processors()) {
  const ThreadPool::Run keep_workers_awake(host_->pool());
  with_context([&] { return model_->name(); },
               [&] {
                 graph_ = optimized_graph(*host_, *model_);
                 replan({}, std::nullopt);
               });
}

std::shared_ptr<ExecutionPool> Session::current() const {
  const std::lock_guard lock(current_mutex_);
  return current_;
}

// If no plan works, the old one stays: it may still suit other shapes.
void Session::replan(Refusals refusals, std::optional<Refused> cause) {
  std::shared_ptr<ExecutionPool> next;
  while (!next) {
    if (cause) refusals.insert(cause->nodes().begin(), cause->nodes().end());
    RoutedGraph routed = route(graph_, policy_, refusals);
    try {
      require_all_placed(routed.placements);
    } catch (const Error&) {
      if (cause) fail(cause->status(), cause->what());
      throw;
    }
    if (cause) host_->log()(TENON_LOG_WARNING, concat(model_->name(), ": ", cause->what(), "; trying the next device"));
    try {
      next = std::make_shared<ExecutionPool>(std::move(routed), max_concurrent_runs_);
    } catch (const Refused& refused) {
      cause.emplace(refused);
    }
  }
  refusals_ = std::move(refusals);
  // Plugins have packed or uploaded most weights by now.
  model_->release_pages();
  const std::lock_guard lock(current_mutex_);
  current_.swap(next);
}

void Session::recover(const std::shared_ptr<ExecutionPool>& failed, const Refused& cause) {
  const std::lock_guard lock(replan_mutex_);
  if (current() == failed) replan(refusals_, cause);
}

void Session::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const CancelFlag* cancel) {
  model_->check_inputs(inputs);
  const ThreadPool::Run keep_workers_awake(host_->pool());
  for (;;) {
    const std::shared_ptr<ExecutionPool> pool = current();
    try {
      return pool->run(inputs, outputs, cancel);
    } catch (const Refused& refused) {
      recover(pool, refused);
    } catch (const Error& error) {
      const std::string hint = error.status() == TENON_INVALID ? model_->describe_disagreement(inputs) : "";
      if (hint.empty()) throw;
      invalid(hint, "; ", error.what());
    }
  }
}

}  // namespace tenon::core
