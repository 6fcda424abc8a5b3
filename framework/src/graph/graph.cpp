#include "graph/graph.hpp"

#include <atomic>

#include "base/error.hpp"

namespace tenon::core {

const OpSchema* find_op(std::string_view name) {
  const std::span<const OpSchema> all = op_schemas();
  const auto found =
      std::ranges::lower_bound(all, name, {}, [](const OpSchema& op) { return std::string_view(op.name); });
  return found != all.end() && found->name == name ? &*found : nullptr;
}

std::string type_name(tenon_dtype dtype) {
  return concat((dtype & kOptional) != 0   ? "an optional "
                : (dtype & kSequence) != 0 ? "a "
                                           : "",
                (dtype & kSequence) != 0 ? "sequence of " : "", sdk::dtype_name(dtype & ~(kSequence | kOptional)));
}

bool Value::generalize(const Value& other) {
  if (!ranked) return false;
  const Dims before = dims;
  ranked = other.ranked && other.dims.size() == dims.size();
  if (!ranked) dims.clear();
  for (size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] != other.dims[i]) dims[i] = kUnknown;
  }
  return !ranked || dims != before;
}

const void* Value::contents() const {
  if (constant) return constant.data;
  return holding ? held.data() : nullptr;
}

void* Value::hold() {
  held.resize(sdk::ceil_div(sdk::byte_count(dtype, dims), sizeof(int64_t)));
  holding = true;
  return held.data();
}

void Value::set_constant(Tensor tensor) {
  static std::atomic<uint64_t> last_id;
  if (tensor.bytes() <= TENON_ALIGNED_CONSTANT_BYTES && (tensor.data == nullptr || !tensor.is_aligned())) {
    tensor = Tensor::copy_of(tensor.dtype, tensor.dims, tensor.data);
  }
  dtype = tensor.dtype;
  ranked = true;
  dims = tensor.dims;
  constant = std::move(tensor);
  constant_id = ++last_id;
  on_host = holding = false;
}

Attribute Attribute::of_integer(std::string name, int64_t value) {
  return {.name = std::move(name), .kind = TENON_ATTRIBUTE_INT, .integers = {value}};
}

Attribute Attribute::of_integers(std::string name, DimsView values) {
  return {.name = std::move(name), .kind = TENON_ATTRIBUTE_INTS, .integers = values};
}

Attribute Attribute::of_real(std::string name, float value) {
  return {.name = std::move(name), .kind = TENON_ATTRIBUTE_FLOAT, .reals = {value}};
}

Attribute Attribute::of_text(std::string name, std::string value) {
  return {.name = std::move(name), .kind = TENON_ATTRIBUTE_TEXT, .text = std::move(value)};
}

Attribute Attribute::of_tensor(std::string name, Tensor value) {
  return {.name = std::move(name), .kind = TENON_ATTRIBUTE_TENSOR, .tensor = std::move(value)};
}

const Attribute* Node::find(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

const Attribute& Node::get(std::string_view attribute, tenon_attribute_kind kind) const {
  const Attribute* found = find(attribute);
  if (found == nullptr) invalid("attribute \"", attribute, "\" is missing");
  if (found->kind != kind) invalid("attribute \"", attribute, "\" has the wrong type");
  return *found;
}

DimsView Node::integers(std::string_view attribute) const {
  return has(attribute) ? DimsView(get(attribute, TENON_ATTRIBUTE_INTS).integers) : DimsView();
}

std::span<const float> Node::reals(std::string_view attribute) const {
  return has(attribute) ? std::span<const float>(get(attribute, TENON_ATTRIBUTE_FLOATS).reals)
                        : std::span<const float>();
}

std::span<const tenon_string> Node::texts(std::string_view attribute) const {
  return has(attribute) ? get(attribute, kTextsAttribute).tensor.strings() : std::span<const tenon_string>();
}

void Node::erase(std::string_view attribute) {
  std::erase_if(attributes, [&](const Attribute& each) { return each.name == attribute; });
}

std::string Port::type_text() const {
  std::string text = sdk::dtype_name(dtype);
  if (!ranked) return text + "[...]";
  text += '[';
  for (size_t i = 0; i < dims.size(); ++i) {
    if (i != 0) text += ',';
    if (dims[i] != kUnknown) {
      text += concat(dims[i]);
    } else {
      text += dim_names[i].empty() ? "?" : dim_names[i];
    }
  }
  return text + ']';
}

ValueId Graph::add_value(std::string name) {
  values.emplace_back().name = std::move(name);
  return static_cast<ValueId>(values.size() - 1);
}

ValueId Graph::add_constant(Tensor tensor, std::string name) {
  const ValueId id = add_value(std::move(name));
  values[id].set_constant(std::move(tensor));
  return id;
}

ValueId Graph::add_input(Value value) {
  inputs.push_back({.name = value.name, .value = static_cast<ValueId>(values.size()), .dtype = value.dtype});
  values.push_back(std::move(value));
  return inputs.back().value;
}

std::vector<size_t> producers(const Graph& graph) {
  std::vector<size_t> result(graph.values.size(), kNoNode);
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const ValueId output : graph.nodes[i].outputs) {
      if (output != kNoValue) result[output] = i;
    }
  }
  return result;
}

std::vector<size_t> use_counts(const Graph& graph) {
  std::vector<size_t> counts(graph.values.size());
  for (const Node& node : graph.nodes) {
    for (const ValueId input : node.inputs) {
      if (input != kNoValue) ++counts[input];
    }
  }
  for (const Port& output : graph.outputs) ++counts[output.value];
  return counts;
}

}  // namespace tenon::core
