#include "routing/abi_export.hpp"

#include <unordered_map>

#include "graph/validation.hpp"

namespace tenon::core {
namespace {

class Exporter {
 public:
  explicit Exporter(std::span<const Value> values) : values_(values) {}

  void add_node(const Node& node) {
    std::vector<ValueId> inputs(node.inputs.size());
    std::vector<ValueId> outputs(node.outputs.size());
    std::vector<tenon_attribute> attributes;
    for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = add_input(node.inputs[i], node.schema->input(i).at_bind);
    for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = add_value(node.outputs[i], TENON_VALUE_COMPUTED);
    const int32_t version = least_version(node);
    for (const Attribute& attribute : node.attributes) {
      const auto is_later = [&](const AttributeSchema& each) {
        return each.since > version && each.name == attribute.name;
      };
      if (std::ranges::none_of(node.schema->attributes, is_later)) attributes.push_back(exported(attribute));
    }
    graph_->add_node({.struct_size = sizeof(tenon_node),
                      .version = version,
                      .domain = node.schema->domain,
                      .op = node.schema->op,
                      .name = node.name.c_str(),
                      .part_of = node.part_of},
                     std::move(inputs), std::move(outputs), attributes);
  }

  ExportedNodes finish(std::span<const ValueId> outputs) {
    std::vector<ValueId> local(outputs.size());
    std::ranges::transform(outputs, local.begin(), [&](ValueId id) { return local_ids_.at(id); });
    graph_->finish(std::move(local));
    return {std::move(graph_), std::move(host_ids_)};
  }

 private:
  ValueId add_value(ValueId id, tenon_value_kind kind) {
    if (id == kNoValue) return kNoValue;
    const auto [entry, is_new] = local_ids_.try_emplace(id, static_cast<ValueId>(host_ids_.size()));
    if (!is_new) return entry->second;
    const Value& value = values_[id];
    host_ids_.push_back(id);
    graph_->add_value({.struct_size = sizeof(tenon_value),
                       .kind = value.constant ? TENON_VALUE_CONSTANT : kind,
                       .dtype = value.dtype,
                       .shape = value.ranked ? sdk::shape_of(value.dims) : tenon_shape{TENON_UNKNOWN, nullptr},
                       .data = value.constant.data,
                       .constant_id = value.constant_id,
                       .declared_dtype = value.declared_dtype});
    return entry->second;
  }

  ValueId add_input(ValueId id, bool at_bind) {
    const ValueId local = add_value(id, TENON_VALUE_INPUT);
    if (local != kNoValue && graph_->value(local).kind == TENON_VALUE_INPUT && (at_bind || values_[id].on_host))
      graph_->value(local).kind = TENON_VALUE_BOUND;
    return local;
  }

  tenon_attribute exported(const Attribute& attribute) {
    const auto with = [&](const void* data, size_t count) {
      return tenon_attribute{sizeof(tenon_attribute),
                             attribute.kind == kTextsAttribute ? TENON_ATTRIBUTE_TENSOR : attribute.kind,
                             attribute.name.c_str(), data, count};
    };
    const Tensor& tensor = attribute.tensor;
    switch (attribute.kind) {
      case TENON_ATTRIBUTE_INT:
      case TENON_ATTRIBUTE_INTS: return with(attribute.integers.data(), attribute.integers.size());
      case TENON_ATTRIBUTE_FLOAT:
      case TENON_ATTRIBUTE_FLOATS: return with(attribute.reals.data(), attribute.reals.size());
      case TENON_ATTRIBUTE_TEXT: return with(attribute.text.c_str(), attribute.text.size());
      default: return with(graph_->add_tensor({sdk::shape_of(tensor.dims), tensor.data, tensor.dtype}), 1);
    }
  }

  std::span<const Value> values_;
  std::unique_ptr<AbiGraph> graph_ = std::make_unique<AbiGraph>();
  std::unordered_map<ValueId, ValueId> local_ids_;
  std::vector<ValueId> host_ids_;
};

}  // namespace

ExportedNodes export_nodes(std::span<const Value> values, std::span<const Node* const> nodes,
                           std::span<const ValueId> outputs) {
  Exporter exporter(values);
  for (const Node* node : nodes) exporter.add_node(*node);
  return exporter.finish(outputs);
}

}  // namespace tenon::core
