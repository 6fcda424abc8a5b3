#include "routing/placer.hpp"

#include "base/yaml.hpp"
#include "routing/offload.hpp"

namespace tenon::core {
namespace {

bool suits(const DeviceSelector& selector, const DevicePtr& device) {
  return selector.backend.empty() || selector.matches(device->backend, device->id);
}

RoutingPolicy policy_for(Host& host, const Roster& roster, const Aim& aim) {
  RoutingPolicy policy{&host, roster.devices};
  if (aim.is_home_only) {
    std::erase_if(policy.devices, [](const DevicePtr& device) { return device->is_isolated; });
    std::ranges::stable_partition(policy.devices, &Device::declares_reference);
  }
  if (aim.strict) std::erase_if(policy.devices, [&](const DevicePtr& device) { return !suits(aim.preferred, device); });
  policy.preferred = aim.preferred;
  policy.memory = host.own_memory();
  policy.limits = static_cast<const Limits&>(host.config());
  if (aim.is_home_only || aim.is_baseline) return policy;
  policy.demoted = aim.demoted;
  policy.routes = host.config().routes;
  policy.min_offload_flops = static_cast<double>(host.config().min_offload_flops);
  return policy;
}

// A device that was lost a moment ago is the last resort.
RoutedGraph route_on(Host& host, const Roster& roster, const Graph& graph, const Aim& aim, const Refusals& refusals) {
  const RoutingPolicy policy = policy_for(host, roster, aim);
  if (aim.is_baseline) return route(graph, policy, refusals);
  Refusals cautious = refusals;
  for (const DevicePtr& device : roster.resting)
    cautious.insert({{device->label(), kEveryNode}, "it was lost a moment ago"});
  RoutedGraph routed = route_economically(graph, policy, cautious, aim.known_flops);
  if (routed.is_complete() || cautious.size() == refusals.size()) return routed;
  return route_economically(graph, policy, refusals, aim.known_flops);
}

}  // namespace

RosterPtr roster_for(Host& host, const Aim& aim) {
  RosterPtr now = host.roster();
  if (aim.is_home_only && aim.preferred.backend.empty()) return now;
  if (aim.is_home_only) return host.wait_for({Wish::Reach::kNamed, {aim.preferred}});
  if (aim.strict && !aim.preferred.backend.empty()) return host.wait_for({Wish::Reach::kNamed, {aim.preferred}});
  Wish wish;
  for (const Route& route : host.config().routes) wish.named.push_back(route.device);
  if (!aim.preferred.backend.empty()) {
    wish.named.push_back(aim.preferred);
    const auto is_at_home = [&](const DevicePtr& device) {
      return !device->is_isolated && suits(aim.preferred, device);
    };
    if (std::ranges::any_of(now->devices, is_at_home)) wish.reach = Wish::Reach::kNamed;
  }
  return host.wait_for(wish, std::chrono::ceil<Milliseconds>(aim.patient_until - Clock::now()));
}

std::vector<DevicePtr> asking_order(Host& host, const Roster& roster, const Aim& aim) {
  std::vector<DevicePtr> devices = policy_for(host, roster, aim).devices;
  std::ranges::stable_partition(devices, [&](const DevicePtr& device) { return suits(aim.preferred, device); });
  return devices;
}

DevicePtr reference_device(const Roster& roster, const Config& config) {
  DevicePtr best;
  for (const DevicePtr& device : roster.devices) {
    if (device->is_isolated) continue;
    if (device->declares_reference()) return device;
    if (!best) best = device;
  }
  return best || config.policy != "fastest" || roster.devices.empty() ? best : roster.devices[0];
}

Aim settle_aim(Host& host, Aim aim) {
  aim.patient_until = Clock::now() + Milliseconds(host.config().startup_wait_ms);
  if (aim.strict && aim.preferred.backend.empty() && !aim.is_home_only) aim.preferred = host.preferred();
  const bool is_named = !aim.preferred.backend.empty();
  if (!is_named && !aim.strict) return aim;
  RosterPtr roster = roster_for(host, aim);
  if (!is_named) {
    if (roster->devices.empty()) roster = host.wait_for({});
    const std::vector<DevicePtr> devices = policy_for(host, *roster, aim).devices;
    if (!devices.empty()) aim.preferred = {canonical_key(devices[0]->backend)};
    return aim;
  }
  if (!roster->knows(aim.preferred)) fail(TENON_NOT_FOUND, roster->why_missing(aim.preferred));
  const bool is_ready =
      std::ranges::any_of(roster->devices, [&](const DevicePtr& device) { return suits(aim.preferred, device); });
  const auto is_near = [&](const DevicePtr& device) { return suits(aim.preferred, device) && !device->is_isolated; };
  if (is_ready && aim.is_home_only && std::ranges::none_of(roster->devices, is_near))
    invalid(aim.preferred.backend, " runs in a worker, which a realtime session can't wait for");
  if (!is_ready && !aim.strict && !roster->awaits(aim.preferred))
    host.log()(TENON_LOG_WARNING,
               "using the next device, since the one asked for isn't ready: " + roster->why_missing(aim.preferred));
  return aim;
}

RoutedGraph place(Host& host, const Graph& graph, Aim aim, const Refusals& refusals) {
  if (aim.preferred.backend.empty() && !aim.is_home_only) aim.preferred = host.preferred();
  const bool can_run = std::ranges::all_of(graph.nodes, [](const Node& node) { return node.problem.empty(); });
  for (RosterPtr roster = roster_for(host, aim);;) {
    RoutedGraph routed = route_on(host, *roster, graph, aim, refusals);
    const bool has_device = !policy_for(host, *roster, aim).devices.empty();
    if (aim.is_home_only && !has_device) fail(TENON_NOT_FOUND, "no device is ready in this process");
    if (aim.is_home_only) return routed;
    if (host.roster()->times_stale != roster->times_stale) {
      roster = roster_for(host, aim);
    } else if ((!has_device || (can_run && !routed.is_complete())) && !aim.strict && roster->awaits({})) {
      roster = host.wait_for({Wish::Reach::kAll});
    } else if (!has_device) {
      const std::string why = roster->why_missing(aim.strict ? aim.preferred : DeviceSelector());
      fail(TENON_NOT_FOUND, roster->reports.empty() ? "" : "no device is ready; ", why);
    } else {
      return routed;
    }
  }
}

}  // namespace tenon::core
