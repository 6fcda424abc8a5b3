#include "routing/placer.hpp"

#include "base/yaml.hpp"
#include "routing/offload.hpp"

namespace tenon::core {
namespace {

bool suits(const DeviceSelector& selector, const DevicePtr& device) {
  return selector.backend.empty() || selector.matches(device->backend, device->id);
}

RoutingPolicy policy_for(Host& host, const DeviceList& device_list, const RoutingRequest& request) {
  RoutingPolicy policy{&host, device_list.devices};
  if (request.is_in_process_only) {
    std::erase_if(policy.devices, [](const DevicePtr& device) { return device->is_isolated; });
    std::ranges::stable_partition(policy.devices, &Device::declares_reference);
  }
  if (request.strict)
    std::erase_if(policy.devices, [&](const DevicePtr& device) { return !suits(request.preferred, device); });
  policy.preferred = request.preferred;
  policy.memory = host.own_memory();
  policy.limits = static_cast<const Limits&>(host.config());
  if (request.is_in_process_only || request.is_baseline) return policy;
  policy.demoted = request.demoted;
  policy.routes = host.config().routes;
  policy.min_offload_flops = static_cast<double>(host.config().min_offload_flops);
  return policy;
}

// A device that was lost a moment ago is the last resort.
RoutedGraph route_on(Host& host, const DeviceList& device_list, const Graph& graph, const RoutingRequest& request,
                     const Exclusions& exclusions) {
  const RoutingPolicy policy = policy_for(host, device_list, request);
  if (request.is_baseline) return route(graph, policy, exclusions);
  Exclusions cautious = exclusions;
  for (const DevicePtr& device : device_list.cooling_down)
    cautious.insert({{device->label(), kEveryNode}, "it was lost a moment ago"});
  RoutedGraph routed = route_economically(graph, policy, cautious, request.known_flops);
  if (routed.is_complete() || cautious.size() == exclusions.size()) return routed;
  return route_economically(graph, policy, exclusions, request.known_flops);
}

}  // namespace

DeviceListPtr device_list_for(Host& host, const RoutingRequest& request) {
  DeviceListPtr now = host.device_list();
  if (request.is_in_process_only && request.preferred.backend.empty()) return now;
  if (request.is_in_process_only) return host.wait_for({DeviceQuery::Coverage::kNamed, {request.preferred}});
  if (request.strict && !request.preferred.backend.empty())
    return host.wait_for({DeviceQuery::Coverage::kNamed, {request.preferred}});
  DeviceQuery query;
  for (const Route& route : host.config().routes) query.named.push_back(route.device);
  if (!request.preferred.backend.empty()) {
    query.named.push_back(request.preferred);
    const auto is_in_process = [&](const DevicePtr& device) {
      return !device->is_isolated && suits(request.preferred, device);
    };
    if (std::ranges::any_of(now->devices, is_in_process)) query.coverage = DeviceQuery::Coverage::kNamed;
  }
  return host.wait_for(query, std::chrono::ceil<Milliseconds>(request.patient_until - Clock::now()));
}

std::vector<DevicePtr> asking_order(Host& host, const DeviceList& device_list, const RoutingRequest& request) {
  std::vector<DevicePtr> devices = policy_for(host, device_list, request).devices;
  std::ranges::stable_partition(devices, [&](const DevicePtr& device) { return suits(request.preferred, device); });
  return devices;
}

DevicePtr reference_device(const DeviceList& device_list, const Config& config) {
  DevicePtr best;
  for (const DevicePtr& device : device_list.devices) {
    if (device->is_isolated) continue;
    if (device->declares_reference()) return device;
    if (!best) best = device;
  }
  return best || config.policy != "fastest" || device_list.devices.empty() ? best : device_list.devices[0];
}

RoutingRequest resolve_request(Host& host, RoutingRequest request) {
  request.patient_until = Clock::now() + Milliseconds(host.config().startup_wait_ms);
  if (request.strict && request.preferred.backend.empty() && !request.is_in_process_only)
    request.preferred = host.preferred();
  const bool is_named = !request.preferred.backend.empty();
  if (!is_named && !request.strict) return request;
  DeviceListPtr device_list = device_list_for(host, request);
  if (!is_named) {
    if (device_list->devices.empty()) device_list = host.wait_for({});
    const std::vector<DevicePtr> devices = policy_for(host, *device_list, request).devices;
    if (!devices.empty()) request.preferred = {canonical_key(devices[0]->backend)};
    return request;
  }
  if (!device_list->knows(request.preferred)) fail(TENON_NOT_FOUND, device_list->why_missing(request.preferred));
  const bool is_ready = std::ranges::any_of(device_list->devices,
                                            [&](const DevicePtr& device) { return suits(request.preferred, device); });
  const auto is_near = [&](const DevicePtr& device) {
    return suits(request.preferred, device) && !device->is_isolated;
  };
  if (is_ready && request.is_in_process_only && std::ranges::none_of(device_list->devices, is_near))
    invalid(request.preferred.backend, " runs in a worker, which a realtime session can't wait for");
  if (!is_ready && !request.strict && !device_list->awaits(request.preferred))
    host.log()(TENON_LOG_WARNING, "using the next device, since the one asked for isn't ready: " +
                                      device_list->why_missing(request.preferred));
  return request;
}

RoutedGraph place(Host& host, const Graph& graph, RoutingRequest request, const Exclusions& exclusions) {
  if (request.preferred.backend.empty() && !request.is_in_process_only) request.preferred = host.preferred();
  const bool can_run = std::ranges::all_of(graph.nodes, [](const Node& node) { return node.problem.empty(); });
  for (DeviceListPtr device_list = device_list_for(host, request);;) {
    RoutedGraph routed = route_on(host, *device_list, graph, request, exclusions);
    const bool has_device = !policy_for(host, *device_list, request).devices.empty();
    if (request.is_in_process_only && !has_device) fail(TENON_NOT_FOUND, "no device is ready in this process");
    if (request.is_in_process_only) return routed;
    if (host.device_list()->times_stale != device_list->times_stale) {
      device_list = device_list_for(host, request);
    } else if ((!has_device || (can_run && !routed.is_complete())) && !request.strict && device_list->awaits({})) {
      device_list = host.wait_for({DeviceQuery::Coverage::kAll});
    } else if (!has_device) {
      const std::string why = device_list->why_missing(request.strict ? request.preferred : DeviceSelector());
      fail(TENON_NOT_FOUND, device_list->reports.empty() ? "" : "no device is ready; ", why);
    } else {
      return routed;
    }
  }
}

}  // namespace tenon::core
