#include "routing/router.hpp"

#include <utility>

#include "base/cancel.hpp"
#include "base/text.hpp"
#include "graph/compact_weights.hpp"
#include "graph/custom_op.hpp"
#include "graph/rewriter.hpp"
#include "routing/abi_export.hpp"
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

// Whether a run could tell more of a node's inputs than the graph does.
bool has_open_inputs(const Node& node, std::span<const Value> values) {
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (node.inputs[i] == kNoValue) continue;
    const Value& value = values[node.inputs[i]];
    if (!value.has_shape() || (node.schema->input(i).at_bind && !value.constant)) return true;
  }
  return false;
}

class Router {
 public:
  Router(const Graph& graph, const RoutingPolicy& policy, const Exclusions& exclusions,
         const InProcessNodes& in_process)
      : policy_(policy), exclusions_(exclusions) {
    result_.graph = graph;
    result_.limits = policy.limits;
    result_.memory = policy.memory;
    nodes_ = std::exchange(result_.graph.nodes, {});
    searches_.resize(nodes_.size());
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      Placement& placement =
          result_.placements.emplace_back(Placement{.name = node.name, .op = node.model_op(), .reason = node.problem});
      // An Identity only gets this far in a model that can't run, and so was never simplified.
      if (node.problem.empty() && (node.schema == nullptr || node.op == "Identity")) continue;
      placement.kind = node.on_host || (node.problem.empty() && node.is_control()) ? Kind::kHost : Kind::kUnsupported;
      if (placement.kind == Kind::kUnsupported && node.problem.empty()) order_devices(i, in_process);
    }
  }

  RoutedGraph finish() {
    // A device is only asked about the nodes that no better one took, so one that isn't needed is left alone.
    for (size_t round = 0; ask_next_devices(round); ++round) {
    }
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (!result_.placements[i].device && searches_[i].lacks_shapes) defer(i);
      if (searches_[i].lowering.empty()) searches_[i].lowering = {std::move(nodes_[i])};
      for (Node& node : searches_[i].lowering) {
        result_.graph.nodes.push_back(std::move(node));
        result_.origins.push_back(i);
      }
    }
    const std::vector<size_t> uses = use_counts(result_.graph);
    for (size_t id = 0; id < uses.size(); ++id) {
      if (Value& value = result_.graph.values[id]; value.widening && uses[id] == 0) value = value.outline();
    }
    return std::move(result_);
  }

 private:
  struct Search {
    std::vector<DevicePtr> devices;
    std::vector<Node> lowering;  // if that is what a device took
    bool lacks_shapes = false;   // for its lowering
    std::set<DevicePtr> named;
  };

  void order_devices(size_t i, const InProcessNodes& in_process) {
    Search& search = searches_[i];
    search.devices = policy_.devices;
    const auto stays = in_process.find(i);
    if (stays != in_process.end())
      std::ranges::stable_partition(search.devices, [](const DevicePtr& device) { return !device->is_isolated; });
    if (stays == in_process.end()) demote(i);
    search.named = move_to_front(search.devices, policy_.preferred);
    if (stays != in_process.end() && search.named.empty() && policy_.devices[0]->is_isolated)
      decline(i, *policy_.devices[0], stays->second);
    const auto route = std::ranges::find_if(
        policy_.routes, [&](const Route& each) { return std::ranges::count(each.ops, nodes_[i].model_op()) != 0; });
    if (route == policy_.routes.end() || search.devices.empty()) return;
    const DevicePtr first = search.devices[0];
    search.named.merge(move_to_front(search.devices, route->device));
    if (search.devices[0] != first)
      decline(i, *first, concat("the route at ", route->origin.text, " puts ", route->device.backend, " first"));
  }

  void demote(size_t i) {
    std::vector<DevicePtr>& devices = searches_[i].devices;
    for (const DevicePtr& device : devices) {
      const auto demotion = policy_.demoted.find(device);
      if (demotion == policy_.demoted.end()) break;
      if (!demotion->second.empty()) decline(i, *device, demotion->second);
    }
    std::ranges::stable_partition(devices, [&](const DevicePtr& device) { return !policy_.demoted.contains(device); });
  }

  bool ask_next_devices(size_t round) {
    std::map<DevicePtr, std::vector<size_t>> questions;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (result_.placements[i].device || round >= searches_[i].devices.size()) continue;
      const DevicePtr& device = searches_[i].devices[round];
      std::vector<size_t>& asked = questions[device];
      auto refusal = exclusions_.find({device->label(), kEveryNode});
      if (refusal == exclusions_.end()) refusal = exclusions_.find({device->label(), i});
      if (refusal != exclusions_.end()) {
        decline(i, *device, refusal->second);
      } else if (nodes_[i].custom && !nodes_[i].custom->backends.contains(device->backend)) {
        decline(i, *device, concat("the op is ", nodes_[i].schema->family, "'s own"));
      } else {
        asked.push_back(i);
      }
    }
    for (const auto& [device, asked] : questions) offer(device, asked);
    return !questions.empty();
  }

  // A node as it is offered to one device: first whole, and then with each part that was declined lowered in its turn.
  struct Offer {
    struct Part {
      Node node;
      bool is_taken = false;
    };
    size_t index;
    std::vector<Part> parts;
    std::string refusal;  // of the whole
  };

  void offer(const DevicePtr& device, const std::vector<size_t>& asked) {
    std::vector<Offer> offers;
    offers.reserve(asked.size());
    for (const size_t i : asked) offers.push_back({i, {{nodes_[i]}}});
    while (!offers.empty()) {
      std::vector<const Node*> batch;
      for (const Offer& each : offers) {
        for (const Offer::Part& part : each.parts) {
          if (!part.is_taken) batch.push_back(&part.node);
        }
      }
      const std::vector<std::string> reasons = reasons_to_decline(device, batch);
      std::span<const std::string> left = reasons;
      for (Offer& each : std::exchange(offers, {})) {
        const auto count = static_cast<size_t>(std::ranges::count(each.parts, false, &Offer::Part::is_taken));
        if (revise(each, device, std::exchange(left, left.subspan(count)))) offers.push_back(std::move(each));
      }
    }
  }

  // Returns true if there are new parts to ask about.
  bool revise(Offer& offer, const DevicePtr& device, std::span<const std::string> reasons) {
    const bool is_whole = offer.refusal.empty();
    if (is_whole) offer.refusal = reasons[0];
    auto reason = reasons.begin();
    for (Offer::Part& part : std::exchange(offer.parts, {})) {
      const std::string why = part.is_taken ? "" : with_widened_weights(device, part.node, *reason++);
      if (why.empty()) {
        offer.parts.push_back({std::move(part.node), true});
        continue;
      }
      std::vector<Node> lowering = lower_part(offer.index, part.node);
      if (lowering.empty()) {
        decline(offer.index, *device,
                is_whole || why == offer.refusal ? offer.refusal
                                                 : concat(offer.refusal, ", and in its ", part.node.op, " ", why));
        return false;
      }
      for (Node& node : lowering) {
        const bool is_arithmetic = node.on_host;
        offer.parts.push_back({std::move(node), is_arithmetic});
      }
    }
    if (!std::ranges::all_of(offer.parts, &Offer::Part::is_taken)) return true;
    accept(offer.index, device);
    for (Offer::Part& part : offer.parts) searches_[offer.index].lowering.push_back(std::move(part.node));
    return false;
  }

  // A device first judges a node whose weights have yet to be widened. It is asked again where their being constants
  // may matter: if they are huge, or if it declines, unless that has made no difference to the same refusal before.
  std::string with_widened_weights(const DevicePtr& device, const Node& node, const std::string& why) {
    const auto pending = std::ranges::find_if(node.inputs, [&](ValueId id) {
      return id != kNoValue && result_.graph.values[id].widening && !result_.graph.values[id].constant;
    });
    if (pending == node.inputs.end()) return why;
    Value& weights = result_.graph.values[*pending];
    const bool is_huge = sdk::byte_count(weights.dtype, weights.dims) > kHugeWeightBytes;
    if (why.empty() ? !is_huge : firm_refusals_.contains({device, node.op + why})) return why;
    try {
      widen({&weights, 1}, policy_.memory, is_huge && device->is_isolated);
    } catch (const Error& error) {
      if (error.status() != TENON_OVER_BUDGET) throw;
      return why;
    }
    std::string again = reasons_to_decline(device, {&node})[0];
    if (again == why && !is_huge) firm_refusals_.emplace(device, node.op + why);
    return again;
  }

  // Nothing if the part has no lowering that can be made now.
  std::vector<Node> lower_part(size_t index, const Node& part) {
    try {
      if (part.schema->lower != nullptr) return lower(result_.graph, part);
    } catch (const NotKnownYet&) {
      searches_[index].lacks_shapes = has_open_inputs(nodes_[index], result_.graph.values);
    } catch (const Error& error) {
      if (error.status() != TENON_UNSUPPORTED) fail(error.status(), nodes_[index].label(), ": ", error.what());
    }
    return {};
  }

  void defer(size_t index) {
    nodes_[index].deferred = true;
    result_.placements[index].kind = Kind::kHost;
    result_.placements[index].reason = "it is lowered and routed once a run tells its shapes";
  }

  // A device that fails to answer declines everything.
  std::vector<std::string> reasons_to_decline(const DevicePtr& device, const std::vector<const Node*>& batch) {
    if (batch.empty()) return {};
    const ExportedNodes question = export_nodes(result_.graph.values, batch);
    LinkPtr& link = result_.links[device];
    std::string& failure = failures_[device];
    try {
      if (failure.empty()) {
        if (!link) link = policy_.connector->connect(device);
        std::vector<std::string> reasons = link->reasons_to_decline(question.graph->abi());
        for (size_t i = 0; i < batch.size(); ++i) {
          if (device->disabled_ops.contains(batch[i]->op) || device->disabled_ops.contains(batch[i]->model_op()))
            reasons[i] = "a rule disables this op";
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
  const Exclusions& exclusions_;
  std::map<DevicePtr, std::string> failures_;
  std::set<std::pair<DevicePtr, std::string>> firm_refusals_;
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

void RoutedGraph::widen_weights() {
  widen(graph.values, memory,
        std::ranges::any_of(placements, [](const Placement& node) { return node.device && node.device->is_isolated; }));
}

bool RoutedGraph::is_complete() const {
  return std::ranges::all_of(
      placements, [](const Placement& node) { return node.kind == Kind::kDevice || node.kind == Kind::kHost; });
}

RoutedGraph route(const Graph& graph, const RoutingPolicy& policy, const Exclusions& exclusions,
                  const InProcessNodes& in_process) {
  RoutedGraph routed = Router(graph, policy, exclusions, in_process).finish();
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
