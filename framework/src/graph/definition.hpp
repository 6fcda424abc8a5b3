// Op definitions, as they are read from YAML. docs/ops.md has the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/yaml.hpp"
#include "graph/schema.hpp"

namespace tenon::core {

struct TypeVariable {
  std::string name;
  std::vector<tenon_dtype> allowed;
};

// An input or an output. `type_from` gives its element type if the node has that attribute; else `variable` or `fixed`.
struct ArgumentDefinition {
  std::string name;
  std::string doc;
  std::optional<size_t> variable;  // an index into OpDefinition::types
  tenon_dtype fixed = TENON_DTYPE_NONE;
  std::string type_from;  // an attribute
  bool optional = false;
  bool variadic = false;
  bool mixed = false;  // its entries may differ in type
  bool at_bind = false;
  int64_t since = 0;
  std::optional<std::string> shape;  // of a plugin's output; see ShapeExpression
};

struct AttributeDefinition {
  std::string name;
  std::string doc;
  std::string type;  // int, ints, float, floats, text, texts, tensor or graph
  bool required = false;
  std::optional<std::string> default_value;
  std::vector<std::string> values;  // the legal ones, for text
  int64_t since = 0;
};

struct OpDefinition {
  std::string name;
  std::string domain;  // empty for ONNX's own
  std::string family;  // its file's name
  std::string where;   // its file and line
  int64_t version = 0;
  std::string doc;
  std::vector<TypeVariable> types;
  std::vector<ArgumentDefinition> inputs;
  std::vector<ArgumentDefinition> outputs;
  std::vector<AttributeDefinition> attributes;
  std::string shape;                    // the host's shape rule
  std::vector<std::string> conditions;  // on the shapes of a plugin's op
  std::string lowering;                 // the host's lowering, for a composite
  bool dynamic = false;                 // an output's shape depends on the data
  bool host = false;                    // the host runs it
  bool never_folded = false;
  int moved_variable = -1;  // these three are as in OpSchema
  bool discontinuous = false;
  bool quantizes = false;
  std::string example;  // NAME=VALUE pairs that make a typical node

  std::string full_name() const { return domain.empty() ? name : domain + '.' + name; }
};

// As the fields of an ArgumentSchema and an AttributeSchema.
uint64_t allowed_types(const OpDefinition& op, const ArgumentDefinition& argument);
int type_variable_of(const ArgumentDefinition& argument);
tenon_attribute_kind kind_of(const AttributeDefinition& attribute);

// Adds a document's ops. An error gives the file and the line.
void read_ops(const YamlNode& document, const std::string& family, std::vector<OpDefinition>& ops);

// Reads every .yaml file in the folders. The result is sorted by full name.
std::vector<OpDefinition> read_ops(const std::vector<std::filesystem::path>& folders);

// By name.
std::vector<std::filesystem::path> yaml_files_in(const std::filesystem::path& folder);

// Names are pasted into source code.
bool is_identifier(std::string_view name);
bool is_dotted_name(std::string_view name);
std::string read_identifier(const YamlNode& node, std::string_view what);

}  // namespace tenon::core
