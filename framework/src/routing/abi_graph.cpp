#include "routing/abi_graph.hpp"

#include "graph/validation.hpp"

namespace tenon::core {

AbiGraph::AbiGraph(std::span<const Value> values, std::span<const Node* const> nodes, std::span<const ValueId> outputs)
    : host_values_(values) {
  for (const Node* node : nodes) add_node(*node);
  for (const tenon_value& value : values_) {
    if (value.kind == TENON_VALUE_INPUT) inputs_.push_back(static_cast<ValueId>(value_list_.size()));
    value_list_.push_back(&value);
  }
  for (const ValueId id : outputs) outputs_.push_back(local_ids_.at(id));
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

ValueId AbiGraph::add_value(ValueId id, tenon_value_kind kind) {
  if (id == kNoValue) return kNoValue;
  const auto [entry, is_new] = local_ids_.try_emplace(id, static_cast<ValueId>(values_.size()));
  if (!is_new) return entry->second;
  const Value& value = host_values_[id];
  host_ids_.push_back(id);
  values_.push_back({.struct_size = sizeof(tenon_value),
                     .kind = value.constant ? TENON_VALUE_CONSTANT : kind,
                     .dtype = value.dtype,
                     .shape = value.ranked ? sdk::shape_of(value.dims) : tenon_shape{TENON_UNKNOWN, nullptr},
                     .data = value.constant.data,
                     .constant_id = value.constant_id,
                     .declared_dtype = value.declared_dtype});
  return entry->second;
}

ValueId AbiGraph::add_input(ValueId id, bool at_bind) {
  const ValueId local = add_value(id, TENON_VALUE_INPUT);
  if (local != kNoValue && values_[local].kind == TENON_VALUE_INPUT && (at_bind || host_values_[id].on_host)) {
    values_[local].kind = TENON_VALUE_BOUND;
  }
  return local;
}

void AbiGraph::add_node(const Node& node) {
  std::vector<ValueId>& inputs = id_lists_.emplace_back();
  std::vector<ValueId>& outputs = id_lists_.emplace_back();
  std::vector<const tenon_attribute*>& attributes = attribute_lists_.emplace_back();
  for (size_t i = 0; i < node.inputs.size(); ++i)
    inputs.push_back(add_input(node.inputs[i], node.schema->input(i).at_bind));
  for (const ValueId id : node.outputs) outputs.push_back(add_value(id, TENON_VALUE_COMPUTED));
  const int32_t version = least_version(node);
  for (const Attribute& attribute : node.attributes) {
    const auto is_later = [&](const AttributeSchema& each) {
      return each.since > version && each.name == attribute.name;
    };
    if (std::ranges::none_of(node.schema->attributes, is_later)) attributes.push_back(add_attribute(attribute));
  }
  nodes_.push_back({.struct_size = sizeof(tenon_node),
                    .version = version,
                    .domain = node.schema->domain,
                    .op = node.schema->op,
                    .name = node.name.c_str(),
                    .inputs = inputs.data(),
                    .input_count = inputs.size(),
                    .outputs = outputs.data(),
                    .output_count = outputs.size(),
                    .attributes = attributes.data(),
                    .attribute_count = attributes.size(),
                    .part_of = node.part_of});
  node_list_.push_back(&nodes_.back());
}

const tenon_attribute* AbiGraph::add_attribute(const Attribute& attribute) {
  const auto add = [&](const void* data, size_t count) {
    return &attributes_.emplace_back(tenon_attribute{
        sizeof(tenon_attribute), attribute.kind == kTextsAttribute ? TENON_ATTRIBUTE_TENSOR : attribute.kind,
        attribute.name.c_str(), data, count});
  };
  const Tensor& tensor = attribute.tensor;
  switch (attribute.kind) {
    case TENON_ATTRIBUTE_INT:
    case TENON_ATTRIBUTE_INTS: return add(attribute.integers.data(), attribute.integers.size());
    case TENON_ATTRIBUTE_FLOAT:
    case TENON_ATTRIBUTE_FLOATS: return add(attribute.reals.data(), attribute.reals.size());
    case TENON_ATTRIBUTE_TEXT: return add(attribute.text.c_str(), attribute.text.size());
    default: return add(&tensors_.emplace_back(tenon_view{sdk::shape_of(tensor.dims), tensor.data, tensor.dtype}), 1);
  }
}

}  // namespace tenon::core
