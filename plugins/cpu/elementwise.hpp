// The f32 elementwise work that ops run by themselves, and that products absorb.
#pragma once

#include "step.hpp"

namespace tenon::cpu {

// `y` may be `x`.
void activate(const Context& context, const Activation& activation, const float* x, float* y, int64_t count);

// `a` and `b` broadcast to `y`, which is dense in some layout and may be `a`.
void combine(const Context& context, Arithmetic op, const View& a, const View& b, const View& y);

}  // namespace tenon::cpu
