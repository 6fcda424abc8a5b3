#include "graph/abi_graph.hpp"

namespace tenon::core {

void AbiGraph::add_node(tenon_node node, std::vector<sdk::ValueId> inputs, std::vector<sdk::ValueId> outputs,
                        std::span<const tenon_attribute> attributes) {
  node.input_count = inputs.size();
  node.inputs = id_lists_.emplace_back(std::move(inputs)).data();
  node.output_count = outputs.size();
  node.outputs = id_lists_.emplace_back(std::move(outputs)).data();
  std::vector<const tenon_attribute*>& list = attribute_lists_.emplace_back();
  for (const tenon_attribute& attribute : attributes) list.push_back(&attributes_.emplace_back(attribute));
  node.attribute_count = list.size();
  node.attributes = list.data();
  node_list_.push_back(&nodes_.emplace_back(node));
}

void AbiGraph::finish(std::vector<sdk::ValueId> outputs) {
  for (const tenon_value& value : values_) {
    if (value.kind == TENON_VALUE_INPUT) inputs_.push_back(static_cast<sdk::ValueId>(value_list_.size()));
    value_list_.push_back(&value);
  }
  outputs_ = std::move(outputs);
  graph_ = {.struct_size = sizeof(tenon_graph),
            .values = value_list_.data(),
            .value_count = value_list_.size(),
            .nodes = node_list_.data(),
            .node_count = node_list_.size(),
            .inputs = inputs_.data(),
            .input_count = inputs_.size(),
            .outputs = outputs_.data(),
            .output_count = outputs_.size()};
}

}  // namespace tenon::core
