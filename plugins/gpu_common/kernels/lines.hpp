// Softmax, the normalisations and the usual reductions of reals. Each takes one dispatch unless its lines are very
// long.
#pragma once

#include "kernels/chain.hpp"

namespace tenon::gpu {

#include "kernels/lines.h"

struct Lines {
  int operation = LINES_SOFTMAX;
  Tensor x;
  sdk::AxisSet axes;  // that a line runs along
  ElementType type;   // of the result

  // For a normalisation. These broadcast to x, and may be absent.
  Tensor residual{};  // is added first
  Tensor scale{};
  Tensor bias{};
  float epsilon = 0;
  Activation activation{};
};

Tensor normalize(Recorder& recorder, Lines lines);

// The axes remain, with size 1. Nothing if the lines are too long or too scattered.
std::optional<Tensor> reduce(Recorder& recorder, const Lines& lines);

}  // namespace tenon::gpu
