// The op definitions of plugin_api/ops/, as tables. tenon-optable writes op_schemas().
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tenon/abi/graph.h"

namespace tenon::core {

class Rewriter;
class ShapeContext;

// Kinds of attribute that only the host has. A plugin meets a list of texts as a tensor.
inline constexpr tenon_attribute_kind kGraphAttribute = 100;
inline constexpr tenon_attribute_kind kTextsAttribute = 101;

struct ArgumentSchema {
  std::string_view name;
  uint64_t allowed;            // a bit for each element type
  int variable;                // arguments with the same one have the same type; -1 for none
  std::string_view type_from;  // the attribute that gives an output's type
  bool optional;
  bool variadic;
  bool at_bind;       // its contents are known before the node is bound
  int32_t since = 0;  // the version that added it, if that is after the op's own
};

struct AttributeSchema {
  std::string_view name;
  tenon_attribute_kind kind;
  bool required;
  std::string_view default_value;  // empty for none
  std::string_view values;         // the legal words, or empty for any text
  int32_t since = 0;
};

struct OpSchema {
  const char* name;  // with its domain, unless that is ONNX's own
  const char* domain;
  const char* op;
  const char* family;
  int32_t version;
  std::span<const ArgumentSchema> inputs;
  std::span<const ArgumentSchema> outputs;
  std::span<const AttributeSchema> attributes;
  void (*infer_shapes)(ShapeContext&);
  void (*lower)(Rewriter&);  // NULL for a core op
  bool dynamic;
  bool host;  // control flow, sequences and optionals, which no plugin meets
  bool never_folded;
  std::string_view example;
  int moved_variable = -1;     // the arguments with this type variable are only moved, and meet no arithmetic
  bool discontinuous = false;  // a last bit of an input can change a real result by any amount
  bool quantizes = false;      // it rounds a quotient to a level

  // An index past the end belongs to the last, variadic argument.
  const ArgumentSchema& input(size_t index) const { return index < inputs.size() ? inputs[index] : inputs.back(); }
  const ArgumentSchema& output(size_t index) const { return index < outputs.size() ? outputs[index] : outputs.back(); }
};

// Sorted by name.
std::span<const OpSchema> op_schemas();

const OpSchema* find_op(std::string_view name);

}  // namespace tenon::core
