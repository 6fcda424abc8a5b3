#include "runtime/session.hpp"

#include <random>

#include "platform/processors.hpp"
#include "routing/cost.hpp"
#include "runtime/bodies.hpp"
#include "runtime/folding.hpp"
#include "runtime/race.hpp"

namespace tenon::core {
namespace {

Graph optimized_graph(Host& host, const Model& model) {
  return model.has_problems() ? model.graph() : optimized(model.graph(), host);
}

// With the nodes of every body after the graph's own.
RoutingSummary preview(Host& host, const Graph& graph, const Aim& aim) {
  RoutingSummary summary = summarize(place(host, graph, aim));
  for (const Node& node : graph.nodes) {
    for (const Attribute& attribute : node.attributes) {
      if (attribute.body && node.problem.empty())
        summary.append(preview(host, optimized(graph_of(*attribute.body, node, graph), host), aim));
    }
  }
  return summary;
}

// Returns true if a race is still to be run.
bool apply_policy(Host& host, const Graph& graph, Aim& aim) {
  if (host.config().policy != "fastest" || !aim.preferred.backend.empty()) return false;
  aim.preferred = Race(host, graph, "").remembered_winner().value_or(DeviceSelector());
  return aim.preferred.backend.empty();
}

}  // namespace

RoutingSummary preview_routing(Host& host, const Model& model, const SessionOptions& options) {
  Aim aim = settle_aim(host, {options.backend, options.strict});
  return with_context([&] { return model.name(); },
                      [&] {
                        const Graph graph = optimized_graph(host, model);
                        apply_policy(host, graph, aim);
                        return preview(host, graph, aim);
                      });
}

Session::Session(std::shared_ptr<Host> host, std::shared_ptr<const Model> model, const SessionOptions& options)
    : host_(std::move(host)),
      model_(std::move(model)),
      max_concurrent_runs_(options.max_concurrent_runs != 0 ? options.max_concurrent_runs : available_processors()),
      aim_(settle_aim(*host_, {options.backend, options.strict})),
      fresh_seed_(static_cast<int64_t>(uint64_t{std::random_device()()} << 32 | std::random_device()())) {
  const RosterPtr before = host_->roster();
  {
    const ThreadPool::Run keep_workers_awake(host_->pool());
    with_context([&] { return model_->name(); },
                 [&] {
                   graph_ = optimized_graph(*host_, *model_);
                   awaits_race_ = apply_policy(*host_, graph_, aim_);
                   last_used_ = &usual_.emplace(deployment_setup(), aim_);
                 });
  }
  // Plugins have packed or uploaded most weights by now.
  model_->release_pages();
  weighs_runs_ = !aim_.strict && !has_fixed_inputs(graph_) && host_->config().min_offload_flops > 0;
  subscription_ = host_->subscribe([this] { reconsider_soon(); });
  if (host_->roster() != before) reconsider_soon();
}

Deployment::Setup Session::deployment_setup() const {
  return {*host_, graph_, model_->name(), max_concurrent_runs_, host_->config().verify == "first_run"};
}

RoutingSummary Session::routing() const { return last_used_.load()->routing(); }

void Session::trim() {
  usual_->trim();
  const std::lock_guard lock(small_mutex_);
  if (small_) small_->trim();
}

void Session::reconsider_soon() {
  if (will_reconsider_.exchange(true)) return;
  jobs_.start([this] {
    will_reconsider_ = false;
    usual_->reconsider();
    model_->release_pages();
  });
}

Deployment& Session::deployment_for(std::span<const Tensor* const> inputs) {
  if (!weighs_runs_ || !usual_->current()->plan().offloads_by_choice()) return *usual_;
  size_t size = 1;
  for (const Tensor* input : inputs) size += input->bytes();
  if (size >= smallest_large_) return *usual_;
  if (size > largest_small_) {
    const std::unique_lock lock = lock_unless_cancelled(small_mutex_);
    Aim aim = aim_;
    aim.known_flops = Costs(graph_, inputs).total_flops();
    if (*aim.known_flops >= static_cast<double>(host_->config().min_offload_flops)) {
      smallest_large_ = std::min<size_t>(size, smallest_large_);
      return *usual_;
    }
    if (!small_) small_.emplace(deployment_setup(), aim);
    largest_small_ = std::max<size_t>(size, largest_small_);
  }
  return *small_;
}

void Session::start_race(std::span<const Tensor* const> inputs) {
  std::vector<Tensor> copies;
  for (const Tensor* input : inputs) copies.push_back(Tensor::copy_of(input->dtype, input->dims, input->data));
  jobs_.start([this, copies] {
    if (const auto winner = Race(*host_, graph_, model_->name()).run(copies)) usual_->reconsider(winner);
  });
}

void Session::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const CancelFlag* cancel,
                  Profile* profile) {
  model_->check_inputs(inputs);
  const CancelScope scope(cancel);
  const ThreadPool::Run keep_workers_awake(host_->pool());
  try {
    Deployment& deployment = deployment_for(inputs);
    last_used_.store(&deployment, std::memory_order_release);
    deployment.run(inputs, outputs, RunOptions{profile, 0, fresh_seed_}.derived(run_count_++));
  } catch (const Error& error) {
    const std::string hint = error.status() == TENON_INVALID ? model_->describe_disagreement(inputs) : "";
    if (hint.empty()) throw;
    invalid(hint, "; ", error.what());
  }
  if (awaits_race_ && awaits_race_.exchange(false)) start_race(inputs);
}

}  // namespace tenon::core
