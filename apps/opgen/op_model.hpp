// The op definitions, as every writer sees them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tenon/abi/base.h"

namespace tenon::opgen {

struct TypeVariable {
  std::string name;
  std::vector<tenon_dtype> allowed;
};

// An input or an output. `type_from` gives its element type if the node has that attribute; else `variable` or `fixed`.
struct Argument {
  std::string name;
  std::string doc;
  std::optional<size_t> variable;  // an index into Op::types
  tenon_dtype fixed = TENON_DTYPE_NONE;
  std::string type_from;  // an attribute
  bool optional = false;
  bool variadic = false;
  bool mixed = false;  // its entries may differ in type
  bool at_bind = false;
};

struct Attribute {
  std::string name;
  std::string doc;
  std::string type;  // int, ints, float, floats, text, texts, tensor or graph
  bool required = false;
  std::optional<std::string> default_value;
  std::vector<std::string> values;  // the legal ones, for text
};

struct Op {
  std::string name;
  std::string domain;  // empty for ONNX's own
  std::string family;  // its file's name
  int64_t version = 0;
  std::string doc;
  std::vector<TypeVariable> types;
  std::vector<Argument> inputs;
  std::vector<Argument> outputs;
  std::vector<Attribute> attributes;
  std::string shape;     // the host's shape rule
  std::string lowering;  // the host's lowering, for a composite
  bool dynamic = false;  // an output's shape depends on the data
  bool host = false;     // the host runs it
  bool never_folded = false;
  std::string example;  // NAME=VALUE pairs that make a typical node

  std::string full_name() const { return domain.empty() ? name : domain + '.' + name; }
};

// Reads every .yaml file in `folder`. The result is sorted by full name. An error gives the file and the line.
std::vector<Op> read_ops(const std::filesystem::path& folder);

}  // namespace tenon::opgen
