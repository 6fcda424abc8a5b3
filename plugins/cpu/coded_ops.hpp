// Ops whose inputs are coded, and whose results stay so.
#pragma once

#include "builder.hpp"

namespace tenon::cpu {

// The quantisation that is all that becomes of a value.
struct Quantizer {  // NOLINT(*-member-init): a node has no default
  NodeView node;
  Quantization how;
};
std::optional<Quantizer> quantizer_of(Builder& builder, ValueId value);

// Absorbs it, and gives the slot for its codes.
Slot write_quantized(Builder& builder, const Quantizer& quantizer, Layout layout);

// If the node only moves or picks the elements of coded values, this has `build` do that with their codes.
bool build_on_codes(Builder& builder, NodeView node, BuildOp build);

}  // namespace tenon::cpu
