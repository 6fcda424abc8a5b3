// The f32 elementwise work that ops run by themselves, and that products absorb.
#pragma once

#include <optional>

#include "step.hpp"

namespace tenon::cpu {

// The kernel for an f32 node that maps its first input by a fixed function, if there is one.
std::optional<Activation> activation_of(GraphView graph, NodeView node);

// `y` may be `x`.
void activate(const Context& context, const Activation& activation, const float* x, float* y, int64_t count);

// `a` and `b` broadcast to `y`, which is dense in some layout and may be `a`.
void combine(const Context& context, Arithmetic op, const View& a, const View& b, const View& y);

}  // namespace tenon::cpu
