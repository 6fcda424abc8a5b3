#include "routing/router.hpp"

#include <optional>
#include <utility>

#include "base/text.hpp"
#include "config/yaml.hpp"
#include "graph/rewriter.hpp"
#include "routing/abi_graph.hpp"

namespace tenon::core {
namespace {

using Kind = Placement::Kind;

void move_to_front(std::vector<DevicePtr>& devices, const DeviceSelector& selector) {
  std::ranges::stable_partition(
      devices, [&](const DevicePtr& device) { return selector.matches(device->backend(), device->id()); });
}

std::vector<DevicePtr> order_for(const Node& node, const RoutingPolicy& policy) {
  std::vector<DevicePtr> order = policy.devices;
  const auto route =
      std::ranges::find_if(policy.routes, [&](const Route& r) { return std::ranges::count(r.ops, node.op) != 0; });
  if (route != policy.routes.end()) move_to_front(order, route->device);
  return order;
}

// Nothing if the op has no lowering, or if that needs an element type that Tenon lacks.
std::vector<Node> lower(Graph& graph, const Node& node) {
  if (node.schema->lower == nullptr) return {};
  Rewriter rewriter(graph, node);
  try {
    node.schema->lower(rewriter);
  } catch (const Error& error) {
    if (error.status() == TENON_UNSUPPORTED) return {};
    fail(error.status(), node.label(), ": ", error.what());
  }
  return rewriter.take_nodes();
}

class Router {
 public:
  Router(const Graph& graph, const RoutingPolicy& policy, const Refusals& refusals) : refusals_(refusals) {
    result_.graph = graph;
    nodes_ = std::exchange(result_.graph.nodes, {});
    searches_.resize(nodes_.size());
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      Placement& placement =
          result_.placements.emplace_back(Placement{.name = node.name, .op = node.op, .reason = node.problem});
      // An Identity only gets this far in a model that can't run, and so was never simplified.
      if (node.problem.empty() && (node.schema == nullptr || node.op == "Identity")) continue;
      placement.kind = node.on_host ? Kind::kHost : Kind::kUnsupported;
      if (!node.on_host && node.problem.empty()) searches_[i].devices = order_for(node, policy);
    }
  }

  RoutedGraph finish() {
    // A device is only asked about the nodes that no better one took, so one that isn't needed is left alone.
    for (size_t round = 0; ask_next_devices(round); ++round) {
    }
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (!searches_[i].lowered) searches_[i].lowering = {std::move(nodes_[i])};
      for (Node& node : *searches_[i].lowering) {
        result_.graph.nodes.push_back(std::move(node));
        result_.origins.push_back(i);
      }
    }
    return std::move(result_);
  }

 private:
  struct Search {
    std::vector<DevicePtr> devices;
    std::optional<std::vector<Node>> lowering;
    bool lowered = false;
  };

  bool ask_next_devices(size_t round) {
    std::map<DevicePtr, std::vector<size_t>> questions;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (result_.placements[i].device || round >= searches_[i].devices.size()) continue;
      const DevicePtr& device = searches_[i].devices[round];
      std::vector<size_t>& asked = questions[device];
      if (const auto refusal = refusals_.find({device.get(), i}); refusal != refusals_.end()) {
        decline(i, *device, refusal->second);
      } else {
        asked.push_back(i);
      }
    }
    for (const auto& [device, asked] : questions) offer_lowerings(device, offer(device, asked));
    return !questions.empty();
  }

  using Declined = std::vector<std::pair<size_t, std::string>>;

  Declined offer(const DevicePtr& device, const std::vector<size_t>& asked) {
    std::vector<const Node*> batch;
    batch.reserve(asked.size());
    for (const size_t i : asked) batch.push_back(&nodes_[i]);
    const std::vector<std::string> reasons = judge(*device, batch);
    Declined declined;
    for (size_t k = 0; k < asked.size(); ++k) {
      if (reasons[k].empty()) {
        accept(asked[k], device);
      } else {
        declined.emplace_back(asked[k], reasons[k]);
      }
    }
    return declined;
  }

  void offer_lowerings(const DevicePtr& device, const Declined& declined) {
    std::vector<const Node*> batch;
    std::vector<size_t> ends;
    for (const auto& [i, reason] : declined) {
      std::optional<std::vector<Node>>& lowering = searches_[i].lowering;
      if (!lowering) lowering = lower(result_.graph, nodes_[i]);
      for (const Node& part : *lowering) {
        if (!part.on_host) batch.push_back(&part);
      }
      ends.push_back(batch.size());
    }
    const std::vector<std::string> reasons = judge(*device, batch);
    for (size_t k = 0, begin = 0; k < declined.size(); begin = ends[k++]) {
      const auto& [i, reason] = declined[k];
      const auto parts = std::span(reasons).subspan(begin, ends[k] - begin);
      searches_[i].lowered = !parts.empty() && std::ranges::all_of(parts, &std::string::empty);
      if (searches_[i].lowered) {
        accept(i, device);
      } else {
        decline(i, *device, reason);
      }
    }
  }

  // A device that fails to answer declines everything.
  std::vector<std::string> judge(const Device& device, const std::vector<const Node*>& batch) const {
    if (batch.empty()) return {};
    const AbiGraph question(result_.graph.values, batch, {});
    try {
      std::vector<std::string> reasons = device.judge(question.abi());
      for (size_t i = 0; i < batch.size(); ++i) {
        if (device.is_disabled(batch[i]->op)) reasons[i] = "a rule disables this op";
      }
      return reasons;
    } catch (const Error& error) {
      std::vector<std::string> reasons(batch.size(), error.what());
      return reasons;
    }
  }

  void accept(size_t node, const DevicePtr& device) {
    result_.placements[node].kind = Kind::kDevice;
    result_.placements[node].device = device;
  }

  void decline(size_t node, const Device& device, const std::string& why) {
    std::string& reason = result_.placements[node].reason;
    reason += concat(reason.empty() ? "" : "; ", device.label(), ": ", why);
  }

  const Refusals& refusals_;
  std::vector<Node> nodes_;
  std::vector<Search> searches_;
  RoutedGraph result_;
};

}  // namespace

RoutingPolicy RoutingPolicy::of(const Host& host, const DeviceSelector& preferred, bool strict) {
  RoutingPolicy policy{host.devices(), host.config().routes};
  move_to_front(policy.devices, preferred);
  const auto fits = [&](const DevicePtr& device) {
    return preferred.backend.empty() || preferred.matches(device->backend(), device->id());
  };
  if (policy.devices.empty() || !fits(policy.devices[0])) fail(TENON_NOT_FOUND, host.why_missing(preferred));
  if (strict) {
    const std::string backend = policy.devices[0]->backend();
    std::erase_if(policy.devices,
                  [&](const DevicePtr& device) { return !fits(device) || device->backend() != backend; });
  }
  return policy;
}

RoutedGraph route(const Graph& graph, const RoutingPolicy& policy, const Refusals& refusals) {
  return Router(graph, policy, refusals).finish();
}

void require_all_placed(std::span<const Placement> placements) {
  std::map<std::pair<std::string, std::string>, std::vector<const Placement*>> groups;
  for (const Placement& placement : placements) {
    if (placement.kind == Kind::kUnsupported) groups[{placement.op, placement.reason}].push_back(&placement);
  }
  if (groups.empty()) return;
  std::string text = "these parts of the model are unsupported:";
  for (const auto& [key, nodes] : groups) {
    text += "\n  " + key.first;
    const std::string& name = nodes[0]->name;
    if (nodes.size() > 1) text += concat(" (", nodes.size(), " nodes)");
    if (nodes.size() == 1 && !name.empty()) text += concat(" (node ", quote(name), ")");
    text += ": " + key.second;
  }
  unsupported(text);
}

}  // namespace tenon::core
