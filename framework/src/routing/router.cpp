#include "routing/router.hpp"

#include <optional>
#include <utility>

#include "base/cancel.hpp"
#include "base/text.hpp"
#include "graph/rewriter.hpp"
#include "routing/abi_graph.hpp"
#include "routing/grouping.hpp"

namespace tenon::core {
namespace {

using Kind = Placement::Kind;

// Returns the devices that it moved.
std::set<DevicePtr> move_to_front(std::vector<DevicePtr>& devices, const DeviceSelector& selector) {
  const auto rest = std::ranges::stable_partition(
      devices, [&](const DevicePtr& device) { return selector.matches(device->backend, device->id); });
  return {devices.begin(), rest.begin()};
}

void group_by_device(RoutedGraph& routed) {
  if (!routed.is_complete()) return;
  std::vector<Node> nodes;
  std::vector<size_t> origins;
  for (const size_t i : grouped_order(routed.graph, routed.device_numbers())) {
    nodes.push_back(std::move(routed.graph.nodes[i]));
    origins.push_back(routed.origins[i]);
  }
  routed.graph.nodes = std::move(nodes);
  routed.origins = std::move(origins);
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
  Router(const Graph& graph, const RoutingPolicy& policy, const Refusals& refusals, const HomeNodes& home)
      : policy_(policy), refusals_(refusals) {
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
      if (!node.on_host && node.problem.empty()) order_devices(i, home);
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
    std::set<DevicePtr> named;
  };

  void order_devices(size_t i, const HomeNodes& home) {
    Search& search = searches_[i];
    search.devices = policy_.devices;
    const auto stays = home.find(i);
    if (stays != home.end())
      std::ranges::stable_partition(search.devices, [](const DevicePtr& device) { return !device->is_isolated; });
    search.named = move_to_front(search.devices, policy_.preferred);
    if (stays != home.end() && search.named.empty() && policy_.devices[0]->is_isolated)
      decline(i, *policy_.devices[0], stays->second);
    const auto route = std::ranges::find_if(
        policy_.routes, [&](const Route& each) { return std::ranges::count(each.ops, nodes_[i].op) != 0; });
    if (route == policy_.routes.end() || search.devices.empty()) return;
    const DevicePtr first = search.devices[0];
    search.named.merge(move_to_front(search.devices, route->device));
    if (search.devices[0] != first)
      decline(i, *first, concat("the route at ", route->origin.text, " puts ", route->device.backend, " first"));
  }

  bool ask_next_devices(size_t round) {
    std::map<DevicePtr, std::vector<size_t>> questions;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (result_.placements[i].device || round >= searches_[i].devices.size()) continue;
      const DevicePtr& device = searches_[i].devices[round];
      std::vector<size_t>& asked = questions[device];
      auto refusal = refusals_.find({device->label(), kEveryNode});
      if (refusal == refusals_.end()) refusal = refusals_.find({device->label(), i});
      if (refusal != refusals_.end()) {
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
    const std::vector<std::string> reasons = judge(device, batch);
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
    const std::vector<std::string> reasons = judge(device, batch);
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
  std::vector<std::string> judge(const DevicePtr& device, const std::vector<const Node*>& batch) {
    if (batch.empty()) return {};
    const AbiGraph question(result_.graph.values, batch, {});
    LinkPtr& link = result_.links[device];
    std::string& failure = failures_[device];
    try {
      if (failure.empty()) {
        if (!link) link = policy_.connector->connect(device);
        std::vector<std::string> reasons = link->judge(question.abi());
        for (size_t i = 0; i < batch.size(); ++i) {
          if (device->disabled_ops.contains(batch[i]->op)) reasons[i] = "a rule disables this op";
        }
        return reasons;
      }
    } catch (const Error& error) {
      throw_if_cancelled();
      failure = error.what();
      if (link && error.status() == TENON_DEVICE_LOST) policy_.connector->report_loss(*device, *link, failure);
    }
    std::vector<std::string> reasons(batch.size(), failure);
    return reasons;
  }

  void accept(size_t node, const DevicePtr& device) {
    result_.placements[node].kind = Kind::kDevice;
    result_.placements[node].device = device;
    result_.placements[node].is_forced = searches_[node].named.contains(device);
  }

  void decline(size_t node, const Device& device, const std::string& why) {
    std::string& reason = result_.placements[node].reason;
    reason += concat(reason.empty() ? "" : "; ", device.label(), ": ", why);
  }

  const RoutingPolicy& policy_;
  const Refusals& refusals_;
  std::map<DevicePtr, std::string> failures_;
  std::vector<Node> nodes_;
  std::vector<Search> searches_;
  RoutedGraph result_;
};

}  // namespace

std::vector<size_t> RoutedGraph::device_numbers() const {
  std::map<DevicePtr, size_t> known;
  std::vector<size_t> numbers(origins.size());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = known.try_emplace(device_of(i), known.size()).first->second;
  return numbers;
}

bool RoutedGraph::is_complete() const {
  return std::ranges::all_of(
      placements, [](const Placement& node) { return node.kind == Kind::kDevice || node.kind == Kind::kHost; });
}

RoutedGraph route(const Graph& graph, const RoutingPolicy& policy, const Refusals& refusals, const HomeNodes& home) {
  RoutedGraph routed = Router(graph, policy, refusals, home).finish();
  group_by_device(routed);
  return routed;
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
