// Spells one node out as others. Lowerings and opset upgrades are written with it.
#pragma once

#include "graph/graph.hpp"

namespace tenon::core {

class Rewriter {
 public:
  // New values go into `graph`; its nodes are left alone.
  Rewriter(Graph& graph, const Node& original) : graph_(graph), original_(original) {}

  const Node& node() const { return original_; }
  ValueId input(size_t index) const { return original_.input(index); }
  tenon_dtype dtype(ValueId value) const { return graph_.values[value].dtype; }
  bool is_ranked(ValueId value) const { return graph_.values[value].ranked; }
  int64_t rank(ValueId value) const { return std::ssize(graph_.values[value].dims); }  // if it is ranked
  const Tensor& constant_of(ValueId value) const { return graph_.values[value].constant; }

  ValueId constant(Tensor tensor) { return graph_.add_constant(std::move(tensor)); }
  ValueId integers(DimsView values) { return constant(Tensor::vector(values)); }
  ValueId scalar(double value, ValueId like) { return constant(Tensor::scalar(dtype(like), value)); }

  // Adds a node with one output.
  ValueId op(std::string name, std::vector<ValueId> inputs, std::vector<Attribute> attributes = {});
  ValueId cast(ValueId value, tenon_dtype to);  // adds nothing if the type is `to` already

  // Makes `value` the original's output, if it has that one. Returns the id that the value has from now on.
  ValueId result(ValueId value, size_t output = 0);

  std::vector<Node> take_nodes() { return std::move(nodes_); }

 private:
  Graph& graph_;
  const Node& original_;
  std::vector<Node> nodes_;
};

}  // namespace tenon::core
