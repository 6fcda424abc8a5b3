#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "config/yaml.hpp"
#include "op_model.hpp"
#include "platform/files.hpp"
#include "tenon/sdk/dtype.hpp"

namespace tenon::opgen {
namespace {

using core::quote;
using core::YamlFields;
using core::YamlNode;

// Each element type by itself, and the groups.
std::map<std::string, std::vector<tenon_dtype>> type_names() {
  std::map<std::string, std::vector<tenon_dtype>> names;
  for (const sdk::DtypeInfo& info : sdk::kDtypes) {
    names[info.name] = {info.dtype};
    names["any"].push_back(info.dtype);
    if (sdk::is_small(info.dtype)) names["small"].push_back(info.dtype);
    if (sdk::is_small(info.dtype) || !(sdk::is_float(info.dtype) || sdk::is_integer(info.dtype))) continue;
    names["number"].push_back(info.dtype);
    names[sdk::is_float(info.dtype)    ? "float"
          : sdk::is_signed(info.dtype) ? "signed"
                                       : "unsigned"]
        .push_back(info.dtype);
  }
  return names;
}

std::vector<tenon_dtype> read_types(const YamlNode& node) {
  const auto names = type_names();
  std::vector<std::string> choices;
  choices.reserve(names.size());
  for (const auto& [name, dtypes] : names) choices.push_back(name);
  return names.at(node.as_choice("a type", choices));
}

// Writers paste these into source code.
std::string read_identifier(const YamlNode& node, std::string_view what) {
  const std::string& name = node.as_text(what);
  const size_t bad = core::to_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
  if (name.empty() || bad != std::string::npos || name[0] <= '9') {
    node.reject(what, " must be an identifier, got ", quote(name));
  }
  return name;
}

bool read_flag(const YamlFields& fields, const char* key) {
  const YamlNode* value = fields.find(key);
  return value != nullptr && value->as_bool(key);
}

std::string read_doc(const YamlFields& fields) {
  const YamlNode* value = fields.find("doc");
  return value != nullptr ? value->as_text("doc") : "";
}

void read_argument_type(Argument& argument, const YamlNode& node, const Op& op) {
  const auto variable = std::ranges::find(op.types, node.as_text("type"), &TypeVariable::name);
  if (variable != op.types.end()) {
    argument.variable = static_cast<size_t>(variable - op.types.begin());
    return;
  }
  const std::vector<tenon_dtype> types = read_types(node);
  if (types.size() != 1) node.reject("a group of types needs a variable under \"types\"");
  argument.fixed = types[0];
}

std::vector<Argument> read_arguments(const YamlNode& map, const std::string& what, const Op& op) {
  std::vector<Argument> arguments;
  for (const auto& [key, value] : map.as_map(what)) {
    if (!arguments.empty() && arguments.back().variadic) key->reject("nothing may follow a variadic argument");
    Argument& argument = arguments.emplace_back();
    argument.name = read_identifier(*key, "an argument's name");
    if (value->kind == YamlNode::Kind::kScalar) {
      read_argument_type(argument, *value, op);
      continue;
    }
    const YamlFields fields(*value, what, {"type", "type_from", "optional", "variadic", "mixed", "at_bind", "doc"});
    if (const YamlNode* source = fields.find("type_from")) {
      argument.type_from = source->as_text("type_from");
      if (std::ranges::find(op.attributes, argument.type_from, &Attribute::name) == op.attributes.end()) {
        source->reject(op.name, " has no attribute ", quote(argument.type_from));
      }
    }
    if (argument.type_from.empty() || fields.find("type") != nullptr)
      read_argument_type(argument, fields.require("type"), op);
    argument.doc = read_doc(fields);
    argument.optional = read_flag(fields, "optional");
    argument.variadic = read_flag(fields, "variadic");
    argument.mixed = read_flag(fields, "mixed");
    argument.at_bind = read_flag(fields, "at_bind");
  }
  return arguments;
}

std::string read_default(const YamlNode& node, const std::string& type) {
  if (type == "text") return read_identifier(node, "default");
  if (type == "int") return sdk::concat(node.as_integer("default", INT32_MIN, INT32_MAX));
  const std::optional<double> real = core::parse_real(node.as_text("default"));
  if (type != "float" || !real) node.reject(quote(node.text), " is no default for an attribute of type ", type);
  return sdk::concat(*real);
}

Attribute read_attribute(const YamlNode& key, const YamlNode& node) {
  const YamlFields fields(node, "attributes." + key.text, {"type", "default", "required", "values", "doc"});
  Attribute attribute;
  attribute.name = read_identifier(key, "an attribute's name");
  attribute.doc = read_doc(fields);
  attribute.type =
      fields.require("type").as_choice("type", {"int", "ints", "float", "floats", "text", "texts", "tensor", "graph"});
  attribute.required = read_flag(fields, "required");
  if (const YamlNode* value = fields.find("default")) attribute.default_value = read_default(*value, attribute.type);
  if (const YamlNode* values = fields.find("values")) {
    for (const YamlNode* value : values->as_list("values"))
      attribute.values.push_back(read_identifier(*value, "a value"));
  }
  return attribute;
}

Op read_op(const YamlNode& node) {
  const YamlFields fields(node, "ops",
                          {"name", "version", "doc", "types", "inputs", "outputs", "attributes", "shape", "lowering",
                           "dynamic", "domain", "host", "never_folded", "example"});
  Op op;
  op.name = read_identifier(fields.require("name"), "name");
  if (const YamlNode* domain = fields.find("domain"))
    op.domain = domain->as_choice("domain", {"com.microsoft", "tenon"});
  op.version = fields.require("version").as_integer("version", 1, INT32_MAX);
  op.doc = fields.require("doc").as_text("doc");
  const bool goes_by_lowering = fields.find("lowering") != nullptr && fields.find("shape") == nullptr;
  op.shape = goes_by_lowering ? "as_lowered" : read_identifier(fields.require("shape"), "shape");
  if (const YamlNode* example = fields.find("example")) op.example = example->as_text("example");
  op.host = read_flag(fields, "host");
  op.never_folded = read_flag(fields, "never_folded");
  op.dynamic = read_flag(fields, "dynamic");
  if (const YamlNode* lowering = fields.find("lowering")) op.lowering = read_identifier(*lowering, "lowering");
  if (const YamlNode* types = fields.find("types")) {
    for (const auto& [key, value] : types->as_map("types")) {
      std::vector<tenon_dtype> allowed;
      for (const YamlNode* item : value->as_list("a type variable")) {
        std::ranges::copy(read_types(*item), std::back_inserter(allowed));
      }
      op.types.push_back({read_identifier(*key, "a type variable"), allowed});
    }
  }
  if (const YamlNode* attributes = fields.find("attributes")) {
    for (const auto& [key, value] : attributes->as_map("attributes"))
      op.attributes.push_back(read_attribute(*key, *value));
  }
  op.inputs = read_arguments(fields.require("inputs"), "inputs", op);
  op.outputs = read_arguments(fields.require("outputs"), "outputs", op);
  return op;
}

}  // namespace

std::vector<Op> read_ops(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".yaml") files.push_back(entry.path());
  }
  std::ranges::sort(files);

  std::vector<Op> ops;
  for (const auto& file : files) {
    const core::YamlPtr root = core::parse_yaml(core::read_file(file), core::to_utf8(file));
    const YamlFields fields(*root, "", {"ops"});
    for (const YamlNode* node : fields.require("ops").as_list("ops")) {
      Op op = read_op(*node);
      if (std::ranges::find(ops, op.full_name(), &Op::full_name) != ops.end())
        node->reject(op.name, " is defined twice");
      op.family = core::to_utf8(file.stem());
      ops.push_back(std::move(op));
    }
  }
  std::ranges::sort(ops, {}, &Op::full_name);
  return ops;
}

}  // namespace tenon::opgen
