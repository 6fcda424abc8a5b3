#include "runtime/session.hpp"

#include "graph/passes.hpp"
#include "runtime/bodies.hpp"
#include "runtime/pipeline.hpp"

namespace tenon::core {
namespace {

constexpr size_t kMostOtherVariants = 8;

Graph optimized_graph(Host& host, const Model& model) {
  if (!model.foreign_ops().empty()) {
    const Model known = model.with(host.custom_ops(model.foreign_ops()));
    return known.has_problems() ? known.graph() : optimized(known.graph(), host);
  }
  return model.has_problems() ? model.graph() : optimized(model.graph(), host);
}

void keep_outputs(Graph& graph, std::span<const size_t> indexes) {
  const std::vector<Port> all = std::exchange(graph.outputs, {});
  for (const size_t i : indexes) graph.outputs.push_back(all[i]);
  if (std::ranges::all_of(graph.nodes, [](const Node& node) { return node.problem.empty(); })) simplify(graph);
}

// With the nodes of every body after the graph's own.
RoutingSummary preview(Host& host, const Graph& graph, const RoutingRequest& routing_request) {
  RoutingSummary summary = Deployment({host, graph}, routing_request).preview();
  for (const Node& node : graph.nodes) {
    for (const Attribute& attribute : node.attributes) {
      if (attribute.body && node.problem.empty())
        summary.append(preview(host, optimized(graph_of(*attribute.body, node, graph), host), routing_request));
    }
  }
  return summary;
}

}  // namespace

RoutingSummary preview_routing(Host& host, const Model& model, const SessionOptions& options) {
  const RoutingRequest routing_request = options.routing_request(host);
  return with_context([&] { return model.name(); },
                      [&] { return preview(host, optimized_graph(host, model), routing_request); });
}

Session::Session(std::shared_ptr<Host> host, std::shared_ptr<const Model> model, const SessionOptions& options)
    : host_(std::move(host)),
      options_(options),
      runner_(*host_, options.realtime),
      usual_(std::make_shared<Variant>()) {
  options_.max_concurrent_runs = options.concurrency();
  usual_->model = std::move(model);
  const RoutingRequest routing_request = options.routing_request(*host_);
  const DeviceListPtr before = host_->device_list();
  const DeviceSelector preferred_before = host_->preferred();
  const ThreadPool::Run keep_workers_awake(host_->pool());
  with_context([&] { return usual_->model->name(); },
               [&] {
                 usual_->graph = optimized_graph(*host_, *usual_->model);
                 deploy(*usual_, routing_request);
                 usual_->deployment->prepare();
               });
  if (options.realtime) return;
  subscription_ = host_->subscribe([this] { reconsider_soon(); });
  if (host_->device_list() != before || host_->preferred() != preferred_before) reconsider_soon();
}

void Session::deploy(Variant& variant, const RoutingRequest& routing_request) {
  // Plugins have packed or uploaded most weights once a plan is prepared.
  variant.deployment.emplace(Deployment::Setup{.host = *host_,
                                               .graph = variant.graph,
                                               .name = variant.model->name(),
                                               .max_concurrent_runs = options_.max_concurrent_runs,
                                               .after_preparing = [&variant] { variant.model->release_pages(); }},
                             routing_request);
}

Session::VariantPtr Session::variant(const Signature& signature) {
  if (signature == usual_->signature) return usual_;
  VariantPtr dropped;
  const std::unique_lock lock = lock_unless_cancelled(others_mutex_);
  const auto found = std::ranges::find(others_, signature, &Variant::signature);
  if (found != others_.end()) {
    others_.splice(others_.begin(), others_, found);
    return others_.front();
  }
  auto made = std::make_shared<Variant>();
  made->signature = signature;
  if (signature.optional_inputs.empty()) {
    made->model = usual_->model;
    made->graph = usual_->graph;
  } else {
    made->model = std::make_shared<const Model>(model().with_inputs(signature.optional_inputs));
    made->graph = with_context([&] { return model().name(); }, [&] { return optimized_graph(*host_, *made->model); });
  }
  if (!signature.concat_caches.empty())
    made->appends_to_concat_caches = append_to_concat_caches(made->graph, signature.concat_caches);
  if (!signature.outputs.empty()) keep_outputs(made->graph, signature.outputs);
  deploy(*made, usual_->deployment->routing_request());
  others_.push_front(made);
  if (others_.size() > kMostOtherVariants) {
    dropped = others_.back();
    others_.pop_back();
  }
  return made;
}

// The usual one first.
std::vector<Session::VariantPtr> Session::variants() const {
  const std::unique_lock lock = lock_unless_cancelled(others_mutex_);
  std::vector<VariantPtr> all{usual_};
  all.insert(all.end(), others_.begin(), others_.end());
  return all;
}

RoutingSummary Session::routing() const { return (ran_another_ ? variants().at(1) : usual_)->deployment->routing(); }

void Session::trim() {
  for (const VariantPtr& each : variants()) each->deployment->trim();
}

void Session::use_backend(const DeviceSelector& backend) {
  if (!backend.backend.empty()) host_->ready_device(backend);
  SessionOptions next = options_;
  next.backend = backend;
  const DeviceSelector preferred = next.routing_request(*host_).preferred;
  const ThreadPool::Run keep_workers_awake(host_->pool());
  with_context([&] { return model().name(); },
               [&] {
                 for (const VariantPtr& each : variants()) each->deployment->prefer(preferred);
               });
}

void Session::reconsider_soon() {
  if (will_reconsider_.exchange(true)) return;
  jobs_.start([this] {
    will_reconsider_ = false;
    for (const VariantPtr& each : variants()) each->deployment->reconsider();
  });
}

bool Session::wait_until_settled(Milliseconds patience) {
  const auto deadline = Clock::now() + patience;
  return jobs_.wait_until_idle(patience) && std::ranges::all_of(variants(), [&](const VariantPtr& each) {
           return each->deployment->wait_until_settled(deadline);
         });
}

void Session::run(Variant& variant, InputList inputs, std::span<Tensor> outputs, const AppOptions& given) {
  const InputList declared = inputs.first(std::min(inputs.size(), variant.model->graph().inputs.size()));
  variant.model->check_inputs(declared);
  const CancelScope scope(given.cancel);
  ran_another_.store(&variant != usual_.get(), std::memory_order_relaxed);
  try {
    runner_.run(*variant.deployment, inputs, outputs, given);
  } catch (const Error& error) {
    const std::string hint = error.status() == TENON_INVALID ? variant.model->describe_disagreement(declared) : "";
    if (hint.empty()) throw;
    invalid(hint, "; ", error.what());
  }
}

}  // namespace tenon::core
