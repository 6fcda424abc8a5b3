// Which of a graph's nodes Tenon takes, and in which groups.
#pragma once

#include "provider/model_writer.hpp"

namespace tenon::ort {

// No path leaves a group and comes back to it.
std::vector<Nodes> supported_groups(const OrtGraph* graph, const std::function<bool(const Subgraph&)>& is_supported);

}  // namespace tenon::ort
