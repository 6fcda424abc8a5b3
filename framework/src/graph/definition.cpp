#include "graph/definition.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "platform/files.hpp"
#include "platform/folders.hpp"
#include "tenon/sdk/dtype.hpp"

namespace tenon::core {
namespace {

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

bool read_flag(const YamlFields& fields, const char* key) {
  const YamlNode* value = fields.find(key);
  return value != nullptr && value->as_bool(key);
}

int64_t read_since(const YamlFields& fields) {
  const YamlNode* value = fields.find("since");
  return value != nullptr ? value->as_integer("since", 1, INT32_MAX) : 0;
}

std::string read_doc(const YamlFields& fields) {
  const YamlNode* value = fields.find("doc");
  return value != nullptr ? value->as_text("doc") : "";
}

void read_argument_type(ArgumentDefinition& argument, const YamlNode& node, const OpDefinition& op) {
  const auto variable = std::ranges::find(op.types, node.as_text("type"), &TypeVariable::name);
  if (variable != op.types.end()) {
    argument.variable = static_cast<size_t>(variable - op.types.begin());
    return;
  }
  const std::vector<tenon_dtype> types = read_types(node);
  if (types.size() != 1) node.reject("a group of types needs a variable under \"types\"");
  argument.fixed = types[0];
}

std::vector<ArgumentDefinition> read_arguments(const YamlNode& map, const std::string& what, const OpDefinition& op) {
  std::vector<ArgumentDefinition> arguments;
  for (const auto& [key, value] : map.as_map(what)) {
    if (!arguments.empty() && arguments.back().variadic) key->reject("nothing may follow a variadic argument");
    ArgumentDefinition& argument = arguments.emplace_back();
    argument.name = read_identifier(*key, "an argument's name");
    if (value->kind == YamlNode::Kind::kScalar) {
      read_argument_type(argument, *value, op);
      continue;
    }
    const YamlFields fields(*value, what,
                            {"type", "type_from", "optional", "variadic", "mixed", "at_bind", "doc", "shape", "since"});
    if (const YamlNode* source = fields.find("type_from")) {
      argument.type_from = source->as_text("type_from");
      const auto found = std::ranges::find(op.attributes, argument.type_from, &AttributeDefinition::name);
      if (found == op.attributes.end()) source->reject(op.name, " has no attribute ", quote(argument.type_from));
      const int64_t usual = parse_integer(found->default_value.value_or("0")).value_or(0);
      if ((found->type != "int" && found->type != "tensor") || usual < 0 || usual > std::ssize(sdk::kDtypes))
        source->reject("attribute ", quote(found->name), " must be a tensor, or an int that is an element type");
    }
    if (argument.type_from.empty() || fields.find("type") != nullptr)
      read_argument_type(argument, fields.require("type"), op);
    argument.doc = read_doc(fields);
    argument.optional = read_flag(fields, "optional");
    argument.variadic = read_flag(fields, "variadic");
    argument.mixed = read_flag(fields, "mixed");
    argument.at_bind = read_flag(fields, "at_bind");
    argument.since = read_since(fields);
    if (const YamlNode* shape = fields.find("shape")) argument.shape = shape->as_text("shape");
  }
  return arguments;
}

std::string read_default(const YamlNode& node, const std::string& type) {
  if (type == "text") return read_identifier(node, "default");
  if (type == "int") return sdk::concat(node.as_integer("default", INT32_MIN, INT32_MAX));
  const std::optional<double> real = parse_real(node.as_text("default"));
  if (type != "float" || !real) node.reject(quote(node.text), " is no default for an attribute of type ", type);
  return sdk::concat(*real);
}

AttributeDefinition read_attribute(const YamlNode& key, const YamlNode& node) {
  const YamlFields fields(node, "attributes." + key.text, {"type", "default", "required", "values", "doc", "since"});
  AttributeDefinition attribute;
  attribute.name = read_identifier(key, "an attribute's name");
  attribute.doc = read_doc(fields);
  attribute.type =
      fields.require("type").as_choice("type", {"int", "ints", "float", "floats", "text", "texts", "tensor", "graph"});
  attribute.since = read_since(fields);
  attribute.required = read_flag(fields, "required");
  if (const YamlNode* value = fields.find("default")) attribute.default_value = read_default(*value, attribute.type);
  if (const YamlNode* values = fields.find("values")) {
    for (const YamlNode* value : values->as_list("values"))
      attribute.values.push_back(read_identifier(*value, "a value"));
  }
  return attribute;
}

OpDefinition read_op(const YamlNode& node) {
  const YamlFields fields(
      node, "ops",
      {"name", "version", "doc", "types", "inputs", "outputs", "attributes", "shape", "lowering", "dynamic", "domain",
       "host", "never_folded", "example", "requires", "moves", "discontinuous", "quantizes"});
  OpDefinition op;
  op.name = read_identifier(fields.require("name"), "name");
  op.where = node.where;
  if (const YamlNode* domain = fields.find("domain")) {
    op.domain = domain->as_text("domain");
    if (!is_dotted_name(op.domain)) domain->reject("a domain must be like com.example, got ", quote(op.domain));
  }
  op.version = fields.require("version").as_integer("version", 1, INT32_MAX);
  op.doc = fields.require("doc").as_text("doc");
  if (const YamlNode* shape = fields.find("shape")) op.shape = read_identifier(*shape, "shape");
  if (const YamlNode* example = fields.find("example")) op.example = example->as_text("example");
  if (const YamlNode* conditions = fields.find("requires")) {
    for (const YamlNode* each : conditions->as_list("requires")) op.conditions.push_back(each->as_text("a condition"));
  }
  op.host = read_flag(fields, "host");
  op.never_folded = read_flag(fields, "never_folded");
  op.discontinuous = read_flag(fields, "discontinuous");
  op.quantizes = read_flag(fields, "quantizes");
  op.dynamic = read_flag(fields, "dynamic");
  if (const YamlNode* lowering = fields.find("lowering")) op.lowering = read_identifier(*lowering, "lowering");
  if (const YamlNode* types = fields.find("types")) {
    for (const auto& [key, value] : types->as_map("types")) {
      std::vector<tenon_dtype> allowed;
      for (const YamlNode* item : value->as_list("a type variable")) {
        std::ranges::copy(read_types(*item), std::back_inserter(allowed));
      }
      std::ranges::sort(allowed);
      allowed.erase(std::ranges::unique(allowed).begin(), allowed.end());
      if (allowed.empty()) key->reject("a type variable needs at least one type");
      op.types.push_back({read_identifier(*key, "a type variable"), allowed});
    }
  }
  if (const YamlNode* moves = fields.find("moves")) {
    const auto variable = std::ranges::find(op.types, moves->as_text("moves"), &TypeVariable::name);
    if (variable == op.types.end()) moves->reject("moves must name a type variable, got ", quote(moves->text));
    op.moved_variable = static_cast<int>(variable - op.types.begin());
  }
  if (const YamlNode* attributes = fields.find("attributes")) {
    for (const auto& [key, value] : attributes->as_map("attributes"))
      op.attributes.push_back(read_attribute(*key, *value));
  }
  op.inputs = read_arguments(fields.require("inputs"), "inputs", op);
  if (fields.require("outputs").as_map("outputs").empty()) fields.require("outputs").reject("an op needs an output");
  op.outputs = read_arguments(fields.require("outputs"), "outputs", op);
  return op;
}

}  // namespace

bool is_identifier(std::string_view name) {
  return !name.empty() && name[0] > '9' &&
         to_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

bool is_dotted_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(split(name, '.'), is_identifier);
}

std::string read_identifier(const YamlNode& node, std::string_view what) {
  if (!is_identifier(node.as_text(what))) node.reject(what, " must be an identifier, got ", quote(node.text));
  return node.text;
}

uint64_t allowed_types(const OpDefinition& op, const ArgumentDefinition& argument) {
  uint64_t allowed = argument.fixed == TENON_DTYPE_NONE ? 0 : uint64_t{1} << argument.fixed;
  if (!argument.variable) return allowed;
  for (const tenon_dtype dtype : op.types[*argument.variable].allowed) allowed |= uint64_t{1} << dtype;
  return allowed;
}

int type_variable_of(const ArgumentDefinition& argument) {
  return argument.variable && !argument.mixed ? static_cast<int>(*argument.variable) : -1;
}

tenon_attribute_kind kind_of(const AttributeDefinition& attribute) {
  const std::map<std::string, tenon_attribute_kind> kinds{
      {"int", TENON_ATTRIBUTE_INT},       {"ints", TENON_ATTRIBUTE_INTS}, {"float", TENON_ATTRIBUTE_FLOAT},
      {"floats", TENON_ATTRIBUTE_FLOATS}, {"text", TENON_ATTRIBUTE_TEXT}, {"texts", kTextsAttribute},
      {"tensor", TENON_ATTRIBUTE_TENSOR}, {"graph", kGraphAttribute}};
  return kinds.at(attribute.type);
}

std::vector<Path> yaml_files_in(const Path& folder) {
  FolderList list = list_folder(folder);
  if (!list.problem.empty()) fail(TENON_NOT_FOUND, to_utf8(folder), ": ", list.problem);
  std::erase_if(list.entries, [](const Path& file) { return file.extension() != ".yaml"; });
  return list.entries;
}

void read_ops(const YamlNode& document, const std::string& family, std::vector<OpDefinition>& ops) {
  const YamlFields fields(document, "", {"ops"});
  for (const YamlNode* node : fields.require("ops").as_list("ops")) {
    OpDefinition op = read_op(*node);
    const auto first = std::ranges::find(ops, op.full_name(), &OpDefinition::full_name);
    if (first != ops.end()) node->reject(op.name, " is defined at ", first->where, " too");
    op.family = family;
    ops.push_back(std::move(op));
  }
}

std::vector<OpDefinition> read_ops(const std::vector<Path>& folders) {
  std::vector<OpDefinition> ops;
  for (const Path& folder : folders) {
    for (const Path& file : yaml_files_in(folder))
      read_ops(*parse_yaml(read_file(file), to_utf8(file)), to_utf8(file.stem()), ops);
  }
  std::ranges::sort(ops, {}, &OpDefinition::full_name);
  return ops;
}

}  // namespace tenon::core
