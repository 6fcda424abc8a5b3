// The activations that a product can apply to its own results, and the constants in their formulas.
#pragma once

#include <array>
#include <limits>
#include <optional>

#include "tenon/sdk/graph.hpp"

namespace tenon::sdk {

inline constexpr double kSeluAlpha = 1.6732632423543772848;
inline constexpr double kSeluGamma = 1.0507009873554804934;
inline constexpr double kGeluCubic = 0.044715;  // in Gelu's tanh form

// erf(x) is x * above(x^2) / below(x^2) within 5e-7, up to kErfLimit, beyond which it rounds to 1. The coefficients
// start with that of the power 0.
inline constexpr std::array kErfAbove{1.128379146e+00F, 1.904070391e-01F, 5.274880403e-02F,
                                      3.765642941e-03F, 2.848835542e-04F, 2.050086048e-06F};
inline constexpr std::array kErfBelow{
    1.0F, 5.020765856e-01F, 1.141093530e-01F, 1.496926839e-02F, 1.162542270e-03F, 3.809174568e-05F};
inline constexpr float kErfLimit = 3.92F;

// A function of one element. Each gives NaN for NaN.
struct Activation {
  enum class Kind {
    kNone,
    kClamp,  // to [alpha, beta]
    kLeakyRelu,
    kHardSigmoid,
    kHardSwish,
    kSigmoid,
    kTanh,
    kGelu,
    kGeluTanh,
    kErf,
    kExp,
    kSqrt,
    kSwish,
    kElu,
    kAbs,
    kNegate,
    kReciprocal,
    kSquare,
    kCube,
    kFloor,
    kCeil,
    kRound,
    kLog,
    kLog1p,
    kExpm1,
    kSin,
    kCos,
    kLast = kCos,
  };
  Kind kind = Kind::kNone;
  float alpha = 0;
  float beta = 0;
};

// The fixed function by which an f32 node maps its first input, if it has one.
inline std::optional<Activation> activation_of(GraphView graph, NodeView node) {
  using enum Activation::Kind;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (node.input(0) == kNoValue || graph.dtype(node.input(0)) != TENON_F32) return std::nullopt;
  const std::string op = node.full_op();
  const auto is_fixed = [&](size_t input) {
    return node.input(input) == kNoValue || graph.is_constant(node.input(input));
  };
  const auto bound = [&](size_t input, float absent) {
    return node.input(input) == kNoValue ? absent : graph.constant_at<float>(node.input(input));
  };
  if (op == "Relu") return Activation{kClamp, 0, kInfinity};
  if (op == "Clip" && is_fixed(1) && is_fixed(2)) return Activation{kClamp, bound(1, -kInfinity), bound(2, kInfinity)};
  if (op == "LeakyRelu") return Activation{kLeakyRelu, node.real("alpha")};
  if (op == "HardSigmoid") return Activation{kHardSigmoid, node.real("alpha"), node.real("beta")};
  if (op == "Gelu") return Activation{node.text("approximate") == "tanh" ? kGeluTanh : kGelu};
  if (op == "Swish" || op == "Elu") return Activation{op == "Elu" ? kElu : kSwish, node.real("alpha")};
  if (op == "Pow" && graph.is_constant_scalar(node.input(1)) &&
      graph.rank(node.input(1)) <= std::max<int64_t>(graph.rank(node.input(0)), 0)) {
    const auto exponent = graph.constant_at<double>(node.input(1));
    if (exponent == 2 || exponent == 3) return Activation{exponent == 2 ? kSquare : kCube};
  }
  for (const auto& [name, kind] : {std::pair("HardSwish", kHardSwish),
                                   {"Sigmoid", kSigmoid},
                                   {"Tanh", kTanh},
                                   {"Erf", kErf},
                                   {"Exp", kExp},
                                   {"Sqrt", kSqrt},
                                   {"Abs", kAbs},
                                   {"Neg", kNegate},
                                   {"Reciprocal", kReciprocal},
                                   {"Floor", kFloor},
                                   {"Ceil", kCeil},
                                   {"Round", kRound},
                                   {"Log", kLog},
                                   {"tenon.Log1p", kLog1p},
                                   {"tenon.Expm1", kExpm1},
                                   {"Sin", kSin},
                                   {"Cos", kCos}}) {
    if (op == name) return Activation{kind};
  }
  return std::nullopt;
}

}  // namespace tenon::sdk
