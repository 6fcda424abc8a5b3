// Runs elementwise f32 nodes that follow one another as one step.
#pragma once

#include "builder.hpp"

namespace tenon::cpu {

// Builds the node and those that can follow it. False if no chain can begin with it.
bool build_chain(Builder& builder, NodeView node);

// The slots of an elementwise step. Its result has its channels last if an input of its rank has, so that a network
// stays in one layout.
struct ElementwiseSlots {
  std::vector<Slot> inputs;
  Slot y;
};
ElementwiseSlots elementwise_slots(Builder& builder, std::span<const ValueId> inputs, ValueId output);

}  // namespace tenon::cpu
