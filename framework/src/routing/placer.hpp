// Routes a graph over a host's devices as they are now, and waits for those that it needs.
#pragma once

#include "registry/host.hpp"
#include "routing/router.hpp"

namespace tenon::core {

struct Aim {
  DeviceSelector preferred;  // comes first, unless it is empty
  bool strict = false;       // no node may be computed on another backend, or with an id on another device

  Clock::time_point patient_until;    // when startup_wait_ms is over
  bool is_home_only = false;          // only devices in this process, the processor's first, and no routes
  std::optional<double> known_flops;  // of the runs that it is for
  DeviceSelector fastest;             // comes first if neither `preferred` nor the host names one
};

// Starts the wait. With `strict`, fills in the backend. Throws if the preferred one doesn't exist, and warns if it
// isn't ready.
Aim settle_aim(Host& host, Aim aim);

// Some nodes may be left unsupported. Throws if there is no device at all.
RoutedGraph place(Host& host, const Graph& graph, Aim aim, const Refusals& refusals = {});

}  // namespace tenon::core
