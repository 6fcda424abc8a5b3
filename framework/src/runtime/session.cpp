#include "runtime/session.hpp"

#include "routing/cost.hpp"
#include "routing/offload.hpp"
#include "runtime/bodies.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/race.hpp"

namespace tenon::core {
namespace {

Graph optimized_graph(Host& host, const Model& model) {
  if (!model.foreign_ops().empty()) {
    const Model known = model.with(host.custom_ops(model.foreign_ops()));
    return known.has_problems() ? known.graph() : optimized(known.graph(), host);
  }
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
  if (host.config().policy != "fastest" || !aim.preferred.backend.empty() || aim.is_home_only) return false;
  aim.fastest = Race(host, graph, "").remembered_winner().value_or(DeviceSelector());
  return aim.fastest.backend.empty();
}

}  // namespace

RoutingSummary preview_routing(Host& host, const Model& model, const SessionOptions& options) {
  Aim aim = options.aim(host);
  return with_context([&] { return model.name(); },
                      [&] {
                        const Graph graph = optimized_graph(host, model);
                        apply_policy(host, graph, aim);
                        return preview(host, graph, aim);
                      });
}

Session::Session(std::shared_ptr<Host> host, std::shared_ptr<const Model> model, const SessionOptions& options)
    : host_(std::move(host)), model_(std::move(model)), options_(options), runner_(*host_, options.realtime) {
  options_.max_concurrent_runs = options.concurrency();
  Aim aim = options.aim(*host_);
  const RosterPtr before = host_->roster();
  const DeviceSelector preferred_before = host_->preferred();
  {
    const ThreadPool::Run keep_workers_awake(host_->pool());
    with_context([&] { return model_->name(); },
                 [&] {
                   graph_ = optimized_graph(*host_, *model_);
                   awaits_race_ = apply_policy(*host_, graph_, aim);
                   last_used_ = &usual_.emplace(deployment_setup(), aim);
                 });
  }
  // Plugins have packed or uploaded most weights by now.
  model_->release_pages();
  if (options.realtime) return;
  weighs_runs_ = !aim.strict && !has_fixed_inputs(graph_) && host_->config().min_offload_flops > 0;
  subscription_ = host_->subscribe([this] { reconsider_soon(); });
  if (host_->roster() != before || host_->preferred() != preferred_before) reconsider_soon();
}

Deployment::Setup Session::deployment_setup() const {
  return {*host_, graph_, model_->name(), options_.max_concurrent_runs, host_->config().verify == "first_run"};
}

RoutingSummary Session::routing() const { return last_used_.load()->routing(); }

std::vector<Deployment*> Session::deployments() {
  const std::unique_lock lock = lock_unless_cancelled(variants_mutex_);
  std::vector<Deployment*> all;
  for (std::optional<Deployment>* each : {&usual_, &small_, &away_}) {
    if (*each) all.push_back(&**each);
  }
  return all;
}

void Session::trim() {
  for (const Deployment* each : deployments()) each->trim();
}

void Session::use_backend(const DeviceSelector& backend) {
  if (!backend.backend.empty()) host_->ready_device(backend);
  SessionOptions next = options_;
  next.backend = backend;
  const DeviceSelector preferred = next.aim(*host_).preferred;
  const ThreadPool::Run keep_workers_awake(host_->pool());
  with_context([&] { return model_->name(); },
               [&] {
                 for (Deployment* each : deployments()) each->aim_again([&](Aim& aim) { aim.preferred = preferred; });
               });
  last_used_ = &*usual_;
  model_->release_pages();
}

void Session::reconsider_soon() {
  if (will_reconsider_.exchange(true)) return;
  jobs_.start([this] {
    will_reconsider_ = false;
    for (Deployment* each : deployments()) each->reconsider();
    model_->release_pages();
  });
}

// The caller holds the mutex.
Deployment& Session::variant(std::optional<Deployment>& own, double flops) {
  if (own) return *own;
  Aim aim = usual_->aim();
  aim.known_flops = flops;
  return own.emplace(deployment_setup(), aim);
}

Deployment& Session::deployment_for(std::span<const Tensor* const> inputs) {
  if (const DevicePtr* away = isolated_home_of(inputs)) {
    if (options_.strict || options_.realtime || usual_->current()->plan().uses(*away)) return *usual_;
    const RosterPtr roster = host_->roster();
    if (roster->devices.empty() || roster->devices[0] != *away || !usual_->aim().preferred.backend.empty())
      return *usual_;
    const std::unique_lock lock = lock_unless_cancelled(variants_mutex_);
    return variant(away_, kAlreadyThere);
  }
  if (!weighs_runs_ || !usual_->current()->plan().offloads_by_choice()) return *usual_;
  size_t size = 1;
  for (const Tensor* input : inputs) size += input->bytes();
  if (size >= smallest_large_) return *usual_;
  if (size > largest_small_) {
    const std::unique_lock lock = lock_unless_cancelled(variants_mutex_);
    const double flops = Costs(graph_, inputs).total_flops();
    if (flops >= static_cast<double>(host_->config().min_offload_flops)) {
      smallest_large_ = std::min<size_t>(size, smallest_large_);
      return *usual_;
    }
    variant(small_, flops);
    largest_small_ = std::max<size_t>(size, largest_small_);
  }
  return *small_;
}

void Session::start_race(std::span<const Tensor* const> inputs) {
  std::vector<Tensor> copies;
  for (const Tensor* input : inputs)
    copies.push_back(input->on_device != nullptr ? in_host_memory(*input)
                                                 : Tensor::copy_of(input->dtype, input->dims, input->data));
  jobs_.start([this, copies] {
    if (const auto winner = Race(*host_, graph_, model_->name()).run(copies))
      usual_->aim_again([&](Aim& aim) { aim.fastest = *winner; });
  });
}

void Session::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const AppOptions& given) {
  model_->check_inputs(inputs);
  const CancelScope scope(given.cancel);
  try {
    Deployment& deployment = deployment_for(inputs);
    last_used_.store(&deployment, std::memory_order_release);
    runner_.run(deployment, inputs, outputs, given);
  } catch (const Error& error) {
    const std::string hint = error.status() == TENON_INVALID ? model_->describe_disagreement(inputs) : "";
    if (hint.empty()) throw;
    invalid(hint, "; ", error.what());
  }
  if (awaits_race_ && awaits_race_.exchange(false)) start_race(inputs);
}

}  // namespace tenon::core
