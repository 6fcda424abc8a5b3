#include "elementwise.hpp"

#include "strided.hpp"

namespace tenon::cpu {
namespace {

using enum Activation::Kind;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

std::optional<Activation> constant_clip(GraphView graph, NodeView node) {
  const auto bound = [&](size_t input, float absent) -> std::optional<float> {
    if (node.input(input) == kNoValue) return absent;
    if (!graph.is_constant(node.input(input))) return std::nullopt;
    return graph.constant_at<float>(node.input(input));
  };
  const std::optional<float> low = bound(1, -kInfinity);
  const std::optional<float> high = bound(2, kInfinity);
  return low && high ? std::optional(Activation{kClamp, *low, *high}) : std::nullopt;
}

}  // namespace

std::optional<Activation> activation_of(GraphView graph, NodeView node) {
  if (graph.dtype(node.input(0)) != TENON_F32) return std::nullopt;
  const std::string_view op = node.op();
  if (op == "Relu") return Activation{kClamp, 0, kInfinity};
  if (op == "Clip") return constant_clip(graph, node);
  if (op == "LeakyRelu") return Activation{kLeakyRelu, node.real("alpha")};
  if (op == "HardSigmoid") return Activation{kHardSigmoid, node.real("alpha"), node.real("beta")};
  if (op == "HardSwish") return Activation{kHardSwish};
  if (op == "Sigmoid") return Activation{kSigmoid};
  if (op == "Tanh") return Activation{kTanh};
  if (op == "Gelu") return Activation{node.text("approximate") == "tanh" ? kGeluTanh : kGelu};
  if (op == "Erf") return Activation{kErf};
  if (op == "Exp") return Activation{kExp};
  if (op == "Sqrt") return Activation{kSqrt};
  return std::nullopt;
}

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
