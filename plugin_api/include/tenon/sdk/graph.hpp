// Read-only views of the ABI's graph. They are as cheap as pointers, and live as long as the graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "tenon/abi/graph.h"
#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

using ValueId = uint32_t;
inline constexpr ValueId kNoValue = TENON_NO_VALUE;

// `node "conv1" (Conv)`, for the start of a message, or `node "act" (Gelu), in its Erf`.
inline std::string node_label(std::string_view name, std::string_view op, std::string_view part_of = "") {
  if (!part_of.empty()) return concat(node_label(name, part_of), ", in its ", op);
  return name.empty() ? concat("a ", op, " node") : concat("node \"", name, "\" (", op, ")");
}

class NodeView {
 public:
  explicit NodeView(const tenon_node* node) : node_(node) {}

  const tenon_node* abi() const { return node_; }
  std::string_view domain() const { return node_->domain; }
  std::string_view op() const { return node_->op; }
  int32_t version() const { return node_->version; }
  std::string full_op() const { return domain().empty() ? std::string(op()) : concat(domain(), '.', op()); }
  std::string label() const { return node_label(node_->name, full_op(), node_->part_of); }

  std::span<const ValueId> inputs() const { return {node_->inputs, node_->input_count}; }
  std::span<const ValueId> outputs() const { return {node_->outputs, node_->output_count}; }
  ValueId input(size_t index) const { return index < node_->input_count ? node_->inputs[index] : kNoValue; }
  ValueId output(size_t index = 0) const { return index < node_->output_count ? node_->outputs[index] : kNoValue; }

  bool has(std::string_view name) const { return find(name) != nullptr; }
  int64_t integer(std::string_view name) const { return *get<int64_t>(name, TENON_ATTRIBUTE_INT); }
  float real(std::string_view name) const { return *get<float>(name, TENON_ATTRIBUTE_FLOAT); }
  std::string_view text(std::string_view name) const { return get<char>(name, TENON_ATTRIBUTE_TEXT); }
  const tenon_view& tensor(std::string_view name) const { return *get<tenon_view>(name, TENON_ATTRIBUTE_TENSOR); }

  // Empty when absent.
  DimsView integers(std::string_view name) const {
    const tenon_attribute* attribute = find(name);
    return attribute != nullptr ? DimsView(get<int64_t>(name, TENON_ATTRIBUTE_INTS), attribute->count) : DimsView();
  }

  std::span<const float> reals(std::string_view name) const {
    if (!has(name)) return {};
    return {get<float>(name, TENON_ATTRIBUTE_FLOATS), find(name)->count};
  }

  std::span<const tenon_string> texts(std::string_view name) const {
    if (!has(name)) return {};
    const tenon_view& list = tensor(name);
    return {static_cast<const tenon_string*>(list.data), static_cast<size_t>(element_count(dims_of(list.shape)))};
  }

 private:
  const tenon_attribute* find(std::string_view name) const {
    for (const tenon_attribute* attribute : std::span(node_->attributes, node_->attribute_count)) {
      if (name == attribute->name) return attribute;
    }
    return nullptr;
  }

  template <class T>
  const T* get(std::string_view name, tenon_attribute_kind kind) const {
    const tenon_attribute* attribute = find(name);
    if (attribute == nullptr || attribute->kind != kind) invalid("attribute \"", name, "\" is missing or mistyped");
    return static_cast<const T*>(attribute->data);
  }

  const tenon_node* node_;
};

class GraphView {
 public:
  explicit GraphView(const tenon_graph* graph) : graph_(graph) {}

  const tenon_graph* abi() const { return graph_; }
  size_t node_count() const { return graph_->node_count; }
  size_t value_count() const { return graph_->value_count; }
  NodeView node(size_t index) const { return NodeView(graph_->nodes[index]); }
  const tenon_value& value(ValueId id) const { return *graph_->values[id]; }
  std::span<const ValueId> inputs() const { return {graph_->inputs, graph_->input_count}; }
  std::span<const ValueId> outputs() const { return {graph_->outputs, graph_->output_count}; }

  tenon_dtype dtype(ValueId id) const { return value(id).dtype; }
  tenon_dtype declared_dtype(ValueId id) const {
    const bool is_told = value(id).struct_size > offsetof(tenon_value, declared_dtype);
    return is_told && value(id).declared_dtype != TENON_DTYPE_NONE ? value(id).declared_dtype : dtype(id);
  }
  int64_t rank(ValueId id) const { return value(id).shape.rank; }
  DimsView dims(ValueId id) const { return dims_of(value(id).shape); }
  bool is_constant(ValueId id) const { return id != kNoValue && value(id).kind == TENON_VALUE_CONSTANT; }
  bool is_constant_scalar(ValueId id) const { return is_constant(id) && element_count(dims(id)) == 1; }

  template <class T>
  T constant_at(ValueId id, size_t index = 0) const {
    return load_as<T>(dtype(id), value(id).data, index);
  }

 private:
  const tenon_graph* graph_;
};

}  // namespace tenon::sdk
