// Routes a graph over a host's devices as they are now, and waits for those that it needs.
#pragma once

#include "registry/host.hpp"
#include "routing/router.hpp"

namespace tenon::core {

struct Aim {
  DeviceSelector preferred;  // comes first, unless it is empty
  bool strict = false;       // no node may be computed on another backend, or with an id on another device

  Clock::time_point patient_until;           // when startup_wait_ms is over
  bool is_home_only = false;                 // only devices in this process, the reference first, and no routes
  std::optional<double> known_flops;         // of the runs that it is for
  bool is_baseline = false;                  // no routes, and no regard for the size of the work or for recent losses
  std::map<DevicePtr, std::string> demoted;  // as in RoutingPolicy
};

// Starts the wait. With `strict`, fills in the backend. Throws if the preferred one doesn't exist, and warns if it
// isn't ready.
Aim settle_aim(Host& host, Aim aim);

// Waits for the devices that `aim` needs, while its patience lasts.
RosterPtr roster_for(Host& host, const Aim& aim);

// The devices that `aim` allows, as a node with no route is offered to them if none is demoted.
std::vector<DevicePtr> asking_order(Host& host, const Roster& roster, const Aim& aim);

// What other devices are checked against: the best in this process that has the fact `is_reference`, or else the best
// there. With none there it is empty, unless `policy: fastest` needs some device to go by.
DevicePtr reference_device(const Roster& roster, const Config& config);

// Some nodes may be left unsupported. Throws if there is no device at all.
RoutedGraph place(Host& host, const Graph& graph, Aim aim, const Refusals& refusals = {});

}  // namespace tenon::core
