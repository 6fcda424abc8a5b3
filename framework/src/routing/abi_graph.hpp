// Some of a graph's nodes, in the form that plugins read.
#pragma once

#include <deque>
#include <unordered_map>

#include "graph/graph.hpp"

namespace tenon::core {

// It points into `values` and the nodes, which must outlive it unchanged.
class AbiGraph {
 public:
  // `outputs` are the values that something outside these nodes reads.
  AbiGraph(std::span<const Value> values, std::span<const Node* const> nodes, std::span<const ValueId> outputs);
  AbiGraph(const AbiGraph&) = delete;
  AbiGraph& operator=(const AbiGraph&) = delete;

  const tenon_graph* abi() const { return &graph_; }

  // The host's id for each of this graph's values.
  std::span<const ValueId> host_ids() const { return host_ids_; }

 private:
  ValueId add_value(ValueId id, tenon_value_kind kind);
  ValueId add_input(ValueId id, bool at_bind);
  void add_node(const Node& node);
  const tenon_attribute* add_attribute(const Attribute& attribute);

  std::span<const Value> host_values_;
  std::unordered_map<ValueId, ValueId> local_ids_;
  std::vector<ValueId> host_ids_;

  // Deques, since the ABI's structs point at their elements.
  std::deque<tenon_value> values_;
  std::deque<tenon_node> nodes_;
  std::deque<tenon_attribute> attributes_;
  std::deque<tenon_view> tensors_;
  std::deque<std::vector<ValueId>> id_lists_;
  std::deque<std::vector<const tenon_attribute*>> attribute_lists_;

  std::vector<const tenon_value*> value_list_;
  std::vector<const tenon_node*> node_list_;
  std::vector<ValueId> inputs_;
  std::vector<ValueId> outputs_;
  tenon_graph graph_{};
};

}  // namespace tenon::core
