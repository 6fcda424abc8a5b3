// What other ops may share of MatMul.
#pragma once

#include "plan/builder.hpp"

namespace tenon::gpu {

// If a MatMul multiplies by the transpose of this constant matrix, as a model with tied embeddings does, this gives
// that layer's packed weights as [1, depth, columns], with padding. It is empty otherwise, or if packing would round
// them.
Constant tied_layer_weights(Builder& builder, ValueId table);

}  // namespace tenon::gpu
