#include "graph/example.hpp"

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "graph/inference.hpp"

namespace tenon::core {
namespace {

Dims numbers_in(std::string_view text) {
  Dims numbers;
  for (const std::string& item : split(text, ',')) {
    if (!item.empty()) numbers.push_back(parse_integer(item).value_or(0));
  }
  return numbers;
}

// `wanted` is a type's name, or empty for any.
tenon_dtype usual_type(const ArgumentSchema& argument, std::string_view wanted) {
  for (const tenon_dtype dtype : {TENON_F32, TENON_I64, TENON_I32}) {
    if (!wanted.empty() && wanted != sdk::dtype_name(dtype)) continue;
    if ((argument.allowed >> dtype & 1) != 0 && !argument.name.ends_with("zero_point")) return dtype;
  }
  return std::countr_zero(argument.allowed);
}

Attribute attribute_of(const AttributeSchema& schema, const std::string& text) {
  const std::string name(schema.name);
  switch (schema.kind) {
    case TENON_ATTRIBUTE_INT: return Attribute::of_integer(name, parse_integer(text).value_or(1));
    case TENON_ATTRIBUTE_INTS: return Attribute::of_integers(name, numbers_in(text));
    case TENON_ATTRIBUTE_TENSOR: return Attribute::of_tensor(name, Tensor::scalar(TENON_F32, 1));
    default: return Attribute::of_text(name, text.empty() ? split(schema.values, ' ')[0] : text);
  }
}

// `numbers` is the shape of a tensor of ones, or for an input that decides a shape its elements.
Tensor tensor_of(const ArgumentSchema& argument, tenon_dtype dtype, const Dims& numbers) {
  Tensor tensor = Tensor::allocate(dtype, argument.at_bind ? Dims{std::ssize(numbers)} : numbers);
  for (size_t i = 0; sdk::is_scalar(dtype) && i < tensor.bytes() / sdk::dtype_size(dtype); ++i)
    sdk::store_as(dtype, tensor.data, i, argument.at_bind ? numbers[i] : 1);
  return tensor;
}

}  // namespace

Graph example_of(const OpSchema& op) {
  std::map<std::string, std::string, std::less<>> given;
  for (const std::string& item : split(op.example, ' ')) {
    if (!item.empty()) given[item.substr(0, item.find('='))] = item.substr(item.find('=') + 1);
  }
  const auto text_for = [&](std::string_view name, const char* usual) {
    return given.contains(name) ? given.find(name)->second : usual;
  };
  Graph graph;
  Node node{.op = op.name};
  std::map<int, tenon_dtype> variables;
  for (const ArgumentSchema& input : op.inputs) {
    for (const std::string& text : split(text_for(input.name, input.at_bind ? "1" : "2,2"), '+')) {
      ValueId& id = node.inputs.emplace_back(kNoValue);
      if (input.optional && !given.contains(input.name)) continue;
      const tenon_dtype usual = usual_type(input, text_for("type", ""));
      const tenon_dtype dtype = input.variable < 0 ? usual : variables.try_emplace(input.variable, usual).first->second;
      const Tensor tensor = tensor_of(input, dtype, numbers_in(text));
      id = node.inputs.size() > 1 || input.at_bind
               ? graph.add_constant(tensor)
               : graph.add_input({.dtype = dtype, .ranked = true, .dims = tensor.dims});
    }
  }
  for (const ArgumentSchema& output : op.outputs) {
    if (output.optional && !node.outputs.empty()) break;
    graph.outputs.push_back({.value = node.outputs.emplace_back(graph.add_value(""))});
  }
  for (const AttributeSchema& attribute : op.attributes) {
    if (attribute.required || given.contains(attribute.name))
      node.attributes.push_back(attribute_of(attribute, text_for(attribute.name, "")));
  }
  infer_static(node, graph.values);
  node.on_host = node.op == "Shape" || node.op == "Size";
  graph.nodes = {node};
  return graph;
}

}  // namespace tenon::core
