// A routed graph as people want to see it.
#pragma once

#include "routing/router.hpp"

namespace tenon::core {

// Where the model leaves a size free, the figures are for a size of 1.
struct RoutingSummary {
  struct Part {
    DevicePtr device;
    std::vector<size_t> nodes;  // indexes of placements
    double flops = 0;
    double bytes_in = 0;  // from the app, or from another device
    double bytes_out = 0;
  };

  std::vector<Placement> placements;
  std::vector<Part> partitions;
  std::map<std::pair<size_t, size_t>, double> edges;  // the bytes that one node reads from another
  bool has_free_sizes = false;

  // Adds the nodes and the partitions of a body.
  void append(const RoutingSummary& body);
};

RoutingSummary summarize(const RoutedGraph& routed);

}  // namespace tenon::core
