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
    case TENON_ATTRIBUTE_FLOAT: return Attribute::of_real(name, static_cast<float>(parse_real(text).value_or(1)));
    case TENON_ATTRIBUTE_FLOATS: return {.name = name, .kind = schema.kind, .reals = {1}};
    case kTextsAttribute: return {.name = name, .kind = schema.kind, .tensor = Tensor::allocate(TENON_STRING, Dims{1})};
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

std::vector<Definition> all_definitions(const CustomOps& custom_ops) {
  std::vector<Definition> all;
  for (const OpSchema& op : op_schemas()) all.push_back({&op});
  for (const CustomOpPtr& op : custom_ops.all()) all.push_back({&op->schema(), op});
  return all;
}

bool Example::is_fed(size_t input) const {
  return inputs[input] && (input == 0 || feeds_all) && !op.schema->input(input).at_bind;
}

Example example_of(const Definition& definition, tenon_dtype dtype) {
  const OpSchema& op = *definition.schema;
  std::map<std::string, std::string, std::less<>> given;
  for (const std::string& item : split(op.example, ' ')) {
    if (!item.empty()) given[item.substr(0, item.find('='))] = item.substr(item.find('=') + 1);
  }
  const auto text_for = [&](std::string_view name, const char* usual) {
    return given.contains(name) ? given.find(name)->second : usual;
  };
  Example example{definition};
  std::map<int, tenon_dtype> variables;
  for (const ArgumentSchema& input : op.inputs) {
    for (const std::string& text : split(text_for(input.name, input.at_bind ? "1" : "2,2"), '+')) {
      Tensor& tensor = example.inputs.emplace_back();
      if (input.optional && !given.contains(input.name)) continue;
      const bool takes_it = example.inputs.size() == 1 && (input.allowed >> dtype & 1) != 0;
      const tenon_dtype usual = takes_it ? dtype : usual_type(input, text_for("type", ""));
      tensor = tensor_of(input, input.variable < 0 ? usual : variables.try_emplace(input.variable, usual).first->second,
                         numbers_in(text));
    }
  }
  while (example.output_count < op.outputs.size() && !op.outputs[example.output_count].optional) ++example.output_count;
  for (const AttributeSchema& attribute : op.attributes) {
    if (attribute.required || given.contains(attribute.name))
      example.attributes.push_back(attribute_of(attribute, text_for(attribute.name, "")));
  }
  return example;
}

Graph graph_of(const Example& example) {
  Graph graph;
  Node node{.op = example.op.schema->name, .attributes = example.attributes, .custom = example.op.custom};
  for (size_t i = 0; i < example.inputs.size(); ++i) {
    const Tensor& input = example.inputs[i];
    const Dims dims = example.has_free_sizes ? Dims(input.dims.size(), kUnknown) : input.dims;
    node.inputs.push_back(example.is_fed(i) ? graph.add_input({.dtype = input.dtype, .ranked = true, .dims = dims})
                          : input           ? graph.add_constant(input)
                                            : kNoValue);
  }
  for (size_t i = 0; i < example.output_count; ++i)
    graph.outputs.push_back({.value = node.outputs.emplace_back(graph.add_value(""))});
  infer_static(node, graph.values);
  node.on_host = node.op == "Shape" || node.op == "Size";
  graph.nodes = {node};
  return graph;
}

}  // namespace tenon::core
