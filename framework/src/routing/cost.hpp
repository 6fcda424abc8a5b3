// Rough sizes of a graph's work, for deciding where it is worth sending.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

bool has_fixed_inputs(const Graph& graph);

class Costs {
 public:
  // For inputs of these shapes, or without them for a size of `free_size` wherever the model leaves one free.
  Costs(const Graph& graph, std::span<const Tensor* const> inputs, int64_t free_size = 1);

  // A value whose shape depends on data counts as large as the largest that is known.
  double bytes(ValueId id) const;
  double flops(const Node& node) const;
  double total_flops() const;

 private:
  double elements(ValueId id) const;

  const Graph& graph_;
  std::vector<Value> values_;
  double most_elements_ = 1;
};

}  // namespace tenon::core
