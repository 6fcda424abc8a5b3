// A graph in the form that plugins read. The host fills one from its own graph, and a worker from a message.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "tenon/sdk/graph.hpp"

namespace tenon::core {

// It owns the ABI's structs and the lists of them. What those point to besides, such as names, dims and elements, must
// outlive it or be given to keep().
class AbiGraph {
 public:
  AbiGraph() = default;
  AbiGraph(const AbiGraph&) = delete;
  AbiGraph& operator=(const AbiGraph&) = delete;

  // Values are numbered from 0, in the order in which they are added.
  void add_value(const tenon_value& value) { values_.push_back(value); }
  tenon_value& value(sdk::ValueId id) { return values_[id]; }

  // Fills in the node's lists.
  void add_node(tenon_node node, std::vector<sdk::ValueId> inputs, std::vector<sdk::ValueId> outputs,
                std::span<const tenon_attribute> attributes);

  // For the `data` of an attribute.
  const tenon_view* add_tensor(const tenon_view& tensor) { return &tensors_.emplace_back(tensor); }

  void keep(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }

  // Call it last. The graph's inputs are its values of the kind TENON_VALUE_INPUT, in order.
  void finish(std::vector<sdk::ValueId> outputs);

  const tenon_graph* abi() const { return &graph_; }

 private:
  std::vector<std::shared_ptr<const void>> owners_;

  // Deques, since the ABI's structs point at their elements.
  std::deque<tenon_value> values_;
  std::deque<tenon_node> nodes_;
  std::deque<tenon_attribute> attributes_;
  std::deque<tenon_view> tensors_;
  std::deque<std::vector<sdk::ValueId>> id_lists_;
  std::deque<std::vector<const tenon_attribute*>> attribute_lists_;

  std::vector<const tenon_value*> value_list_;
  std::vector<const tenon_node*> node_list_;
  std::vector<sdk::ValueId> inputs_;
  std::vector<sdk::ValueId> outputs_;
  tenon_graph graph_{};
};

}  // namespace tenon::core
