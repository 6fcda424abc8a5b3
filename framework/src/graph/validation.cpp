#include "graph/validation.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "graph/custom_op.hpp"

namespace tenon::core {
namespace {

void check_arguments(const OpSchema& op, std::vector<ValueId>& given, std::span<const ArgumentSchema> wanted,
                     const char* noun) {
  while (!given.empty() && given.back() == kNoValue) given.pop_back();
  if (given.size() > wanted.size() && (wanted.empty() || !wanted.back().variadic)) {
    // Another runtime's ops gain arguments without a new version.
    fail(*op.domain != '\0' ? TENON_UNSUPPORTED : TENON_INVALID, "expected at most ", wanted.size(), " ", noun,
         wanted.size() == 1 ? "" : "s", ", got ", given.size());
  }
  for (size_t i = 0; i < std::max(given.size(), wanted.size()); ++i) {
    const ArgumentSchema& argument = wanted[std::min(i, wanted.size() - 1)];
    if (!argument.optional && (i >= given.size() || given[i] == kNoValue)) {
      invalid(noun, " ", quote(argument.name), " is missing");
    }
  }
}

Attribute default_of(const AttributeSchema& schema) {
  std::string name(schema.name);
  const double number = parse_real(schema.default_value).value_or(0);
  if (schema.kind == TENON_ATTRIBUTE_INT) return Attribute::of_integer(std::move(name), static_cast<int64_t>(number));
  if (schema.kind == TENON_ATTRIBUTE_FLOAT) return Attribute::of_real(std::move(name), static_cast<float>(number));
  return Attribute::of_text(std::move(name), std::string(schema.default_value));
}

bool is_default(const Attribute& given, const AttributeSchema& schema) {
  if (schema.default_value.empty()) return false;
  const Attribute usual = default_of(schema);
  return given.integers == usual.integers && given.reals == usual.reals && given.text == usual.text;
}

void check_attributes(Node& node) {
  const std::span<const AttributeSchema> known = node.schema->attributes;
  for (const Attribute& attribute : node.attributes) {
    if (std::ranges::find(known, attribute.name, &AttributeSchema::name) == known.end()) {
      unsupported("attribute ", quote(attribute.name), " is not supported");
    }
  }
  for (const AttributeSchema& schema : known) {
    if (!node.has(schema.name) && !schema.required) {
      if (!schema.default_value.empty()) node.attributes.push_back(default_of(schema));
      continue;
    }
    const Attribute& attribute = node.get(schema.name, schema.kind);
    if (schema.values.empty()) continue;
    const std::vector<std::string> words = split(schema.values, ' ');
    if (std::ranges::find(words, attribute.text) == words.end()) {
      invalid("attribute ", quote(schema.name), " is ", quote(attribute.text), suggest(attribute.text, words));
    }
  }
}

tenon_dtype checked_type(int64_t dtype) {
  if (dtype < 0 || dtype > 63 || sdk::dtype_size(static_cast<tenon_dtype>(dtype)) == 0) {
    unsupported("ONNX element type ", dtype, " is not supported");
  }
  return static_cast<tenon_dtype>(dtype);
}

std::string allowed_text(uint64_t allowed) {
  std::vector<std::string> names;
  for (const sdk::DtypeInfo& info : sdk::kDtypes) {
    if ((allowed >> info.dtype & 1) != 0) names.emplace_back(info.name);
  }
  return join(names, ", ");
}

}  // namespace

void check_signature(Node& node) {
  node.schema = node.custom ? &node.custom->schema() : find_op(node.op);
  if (node.schema == nullptr)
    unsupported(node.op.find('.') != std::string::npos ? "Tenon has no such op, and no plugin defines it"
                                                       : "Tenon has no such op");
  check_arguments(*node.schema, node.inputs, node.schema->inputs, "input");
  check_arguments(*node.schema, node.outputs, node.schema->outputs, "output");
  check_attributes(node);
}

int32_t least_version(const Node& node) {
  const OpSchema& op = *node.schema;
  int32_t version = op.version;
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (node.inputs[i] != kNoValue) version = std::max(version, op.input(i).since);
  }
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i] != kNoValue) version = std::max(version, op.output(i).since);
  }
  for (const AttributeSchema& schema : op.attributes) {
    if (schema.since > version && node.has(schema.name) && !is_default(*node.find(schema.name), schema))
      version = schema.since;
  }
  return version;
}

void infer_types(const Node& node, std::span<Value> values) {
  if (node.schema->host) return;
  sdk::SmallVector<tenon_dtype> variables;
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (node.inputs[i] == kNoValue) continue;
    const ArgumentSchema& argument = node.schema->input(i);
    if (is_container(values[node.inputs[i]].dtype))
      invalid("input ", quote(argument.name), " is ", type_name(values[node.inputs[i]].dtype), "; expected a tensor");
    const tenon_dtype dtype = checked_type(values[node.inputs[i]].dtype);
    const auto mismatch = [&](const std::string& expected) {
      invalid("input ", quote(argument.name), " is ", sdk::dtype_name(dtype), "; expected ", expected);
    };
    if ((argument.allowed >> dtype & 1) == 0) mismatch(allowed_text(argument.allowed));
    if (argument.variable < 0) continue;
    const auto variable = static_cast<size_t>(argument.variable);
    variables.resize(std::max(variables.size(), variable + 1));
    if (variables[variable] == TENON_DTYPE_NONE) variables[variable] = dtype;
    if (variables[variable] != dtype)
      mismatch(concat(sdk::dtype_name(variables[variable]), ", as an earlier input is"));
  }
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i] == kNoValue) continue;
    const ArgumentSchema& argument = node.schema->output(i);
    tenon_dtype& dtype = values[node.outputs[i]].dtype;
    const Attribute* source = node.find(argument.type_from);
    const auto variable = static_cast<size_t>(argument.variable);
    if (source != nullptr &&
        (source->kind == TENON_ATTRIBUTE_TENSOR || source->integers[0] != 0 || argument.variable < 0)) {
      dtype = checked_type(source->kind == TENON_ATTRIBUTE_TENSOR ? source->tensor.dtype : source->integers[0]);
    } else if (variable < variables.size() && variables[variable] != TENON_DTYPE_NONE) {
      dtype = variables[variable];
    } else {
      dtype = std::countr_zero(argument.allowed);
    }
  }
}

}  // namespace tenon::core
