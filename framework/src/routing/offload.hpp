// Keeps work in the app's process where sending it to a worker would cost more than it saves.
#pragma once

#include "routing/router.hpp"

namespace tenon::core {

// As `known_flops`, for work whose inputs are in a worker already. None of it stays in the process for being small.
inline constexpr double kAlreadyThere = std::numeric_limits<double>::infinity();

// As route(), but a stretch of nodes that the policy didn't force stays in the process if it is below
// `min_offload_flops`, or if it is a cheap part of the model whose tensors would have to travel. `known_flops` is for a
// model with free sizes.
RoutedGraph route_economically(const Graph& graph, const RoutingPolicy& policy, const Exclusions& exclusions,
                               std::optional<double> known_flops = std::nullopt);

}  // namespace tenon::core
