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

  // What is remembered of a device for one size class, or if it was wrong for all.
  struct Trial {
    DevicePtr device;
    DevicePtr reference;
    std::string verdict;  // agreed, slower or wrong
    std::string reason;
    int64_t input_elements = 0;
    double seconds = -1;  // negative if it wasn't timed
    double reference_seconds = -1;
  };

  std::vector<Trial> trials;
  std::vector<Placement> placements;
  std::vector<Part> partitions;
  std::map<std::pair<size_t, size_t>, double> edges;  // the bytes that one node reads from another
  bool has_free_sizes = false;

  // Adds the nodes, the partitions and the trials of a body.
  void append(const RoutingSummary& body);
};

RoutingSummary summarize(const RoutedGraph& routed);

}  // namespace tenon::core
