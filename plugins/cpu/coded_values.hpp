// Keeps the values of a quantised graph as bytes. Whatever depends on one tensor of bytes alone, element by element,
// has at most 256 values. It takes no step until it is read, and is then looked up.
#pragma once

#include <map>
#include <optional>

#include "step.hpp"

namespace tenon::cpu {

class Builder;

using Levels = std::array<float, 256>;

// Each element is levels[code], for the code at its place in the tensor `origin`.
struct Coded {
  ValueId origin = kNoValue;
  Levels levels{};
  std::optional<Quantization> how;  // if each level is that of some code under this
};

// Of a QuantizeLinear or a DequantizeLinear of bytes and f32, if it has one constant scale and zero point.
std::optional<Quantization> fixed_quantization(GraphView graph, NodeView node);

// The numbers that a type of 8 bits has.
inline Quantization whole_numbers(tenon_dtype dtype) { return {1, 0, dtype == TENON_I8, true}; }

class CodedValues {
 public:
  explicit CodedValues(Builder& builder) : builder_(builder) {}

  const Coded* find(ValueId value) const;
  std::optional<Quantization> quantization_of(ValueId value) const {
    return find(value) != nullptr ? find(value)->how : std::nullopt;
  }

  // Of a value that has been written, and that is coded or of a type of 8 bits.
  const Coded& of_bytes(ValueId value);

  void define(ValueId value, const Coded& coded);

  // Says that a slot has the codes of its value.
  void adopt(Slot codes, const Quantization& how);

  // As Builder's, for slots of codes. A value that is read has a quantisation, or is of a type of 8 bits.
  Slot read(ValueId value, Layout layout) { return read(value, layout, of_bytes(value).how.value_or(Quantization{})); }
  Slot read(ValueId value, Layout layout, const Quantization& how);  // a coded value, quantised anew
  Slot write(ValueId value, Layout layout, const Quantization& how);

  // Gives a coded value in its own type.
  Slot decode(ValueId value);

 private:
  Slot look_up(ValueId value, const ByteTable& table, Layout layout);

  Builder& builder_;
  std::map<ValueId, Coded> values_;
  std::map<ValueId, Slot> origins_;
  std::map<std::tuple<ValueId, Layout, ByteTable>, Slot> looked_up_;
};

}  // namespace tenon::cpu
