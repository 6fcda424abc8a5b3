// The language in which a plugin's op states its shapes. docs/writing-a-plugin.md describes it.
#pragma once

#include "graph/definition.hpp"
#include "graph/shapes/context.hpp"

namespace tenon::core {

// Each value is a list of whole numbers, of which some may be unknown at load.
struct ShapeExpression {
  enum class Kind { kNumber, kShape, kContents, kAttribute, kList, kIndex, kSlice, kCall };

  // These throw for a mistake in the text, and for a name that `op` lacks.
  static ShapeExpression parse_shape(std::string_view text, const OpDefinition& op);
  static ShapeExpression parse_condition(std::string_view text, const OpDefinition& op);

  // It may hold kUnknownElement, or throw NotKnownYet. A condition gives 0 where it is known to be false.
  Dims evaluate(const ShapeContext& context) const;

  Kind kind = Kind::kList;
  int64_t number = 0;  // or the index of an input
  std::string name{};  // of an attribute, a function or an operator
  std::vector<ShapeExpression> parts{};
};

}  // namespace tenon::core
