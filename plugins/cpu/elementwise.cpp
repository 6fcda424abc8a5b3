#include "elementwise.hpp"

#include "strided.hpp"

namespace tenon::cpu {

using enum Activation::Kind;

void activate(const Context& context, const Activation& activation, const float* x, float* y, int64_t count) {
  const Loop loop(Dims{count}, {Dims{1}});
  loop.for_all(context, activation.kind == kClamp ? 0.5 : 2, [&](const Offsets& at, int64_t length) {
    context.kernels().activate(activation, x + at[0], y + at[0], length);
  });
}

void combine(const Context& context, Arithmetic op, const View& a, const View& b, const View& y) {
  const Loop loop(y.dims, {y.strides, a.broadcast_to(y.dims).strides, b.broadcast_to(y.dims).strides});
  const Offsets step = loop.inner().strides;
  const auto kernel = context.kernels().arithmetic;
  loop.for_all(context, 0.5, [&](const Offsets& at, int64_t count) {
    kernel(op, a.as<float>() + at[1], step[1], b.as<float>() + at[2], step[2], y.as<float>() + at[0], count);
  });
}

}  // namespace tenon::cpu
