// A depthwise convolution with the pointwise ones before and after it. They run together on a band of rows at a time,
// so that the wide tensors between them stay in cache.
#pragma once

#include "conv_layer.hpp"

namespace tenon::cpu {

// Builds the layer and those that can follow it. False if none can.
bool build_separable(Builder& builder, const ConvLayer& first);

}  // namespace tenon::cpu
