// Routes a graph over a host's devices as they are now, and waits for those that it needs.
#pragma once

#include "registry/host.hpp"
#include "routing/router.hpp"

namespace tenon::core {

struct RoutingRequest {
  DeviceSelector preferred;  // comes first, unless it is empty
  bool strict = false;       // no node may be computed on another backend, or with an id on another device

  Clock::time_point patient_until;           // when startup_wait_ms is over
  bool is_in_process_only = false;           // only devices in this process, the reference first, and no routes
  std::optional<double> known_flops;         // of the runs that it is for
  bool is_baseline = false;                  // no routes, and no regard for the size of the work or for recent losses
  std::map<DevicePtr, std::string> demoted;  // as in RoutingPolicy
};

// Starts the wait. With `strict`, fills in the backend. Throws if the preferred one doesn't exist, and warns if it
// isn't ready.
RoutingRequest resolve_request(Host& host, RoutingRequest request);

// Waits for the devices that `request` needs, while its patience lasts.
DeviceListPtr device_list_for(Host& host, const RoutingRequest& request);

// The devices that `request` allows, as a node with no route is offered to them if none is demoted.
std::vector<DevicePtr> asking_order(Host& host, const DeviceList& device_list, const RoutingRequest& request);

// What other devices are checked against: the best in this process that has the fact `is_reference`, or else the best
// there. With none there it is empty, unless `policy: fastest` needs some device to go by.
DevicePtr reference_device(const DeviceList& device_list, const Config& config);

// Some nodes may be left unsupported. Throws if there is no device at all.
RoutedGraph place(Host& host, const Graph& graph, RoutingRequest request, const Exclusions& exclusions = {});

}  // namespace tenon::core
