// Functions of each element that follow from others. The forms avoid cancellation near zero.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

Term expm1(const Term& x) { return x.op("tenon.Expm1"); }
Term log1p(const Term& x) { return x.op("tenon.Log1p"); }
Term root(const Term& x) { return x.op("Sqrt"); }

Term sum_of_inputs(Rewriter& r) {
  Term total = r.input(0);
  for (size_t i = 1; i < r.node().inputs.size(); ++i) total = total + r.input(i);
  return total;
}

}  // namespace

void tangent(Rewriter& r) { r.result(r.input(0).op("Sin") / r.input(0).op("Cos")); }

void inverse_sine(Rewriter& r) {
  const Term x = r.input(0);
  r.result((x / root((1 - x) * (1 + x))).op("Atan"));
}

void inverse_cosine(Rewriter& r) {
  const Term x = r.input(0);
  r.result(2 * root((1 - x) / (1 + x)).op("Atan"));
}

void angle(Rewriter& r) {
  const Term y = r.input(0);
  const Term x = r.input(1);
  const Term turn = where(below(y, 0), y.scalar(-std::numbers::pi), std::numbers::pi);
  // Dividing by the magnitude keeps the sign of a zero out of it.
  const Term slope = where(both(equal(y, 0), equal(x, 0)), 0, y / x.op("Abs")).op("Atan");
  r.result(where(below(x, 0), turn - slope, slope));
}

void hyperbolic_sine(Rewriter& r) { r.result(0.5 * (expm1(r.input(0)) - expm1(-r.input(0)))); }

void hyperbolic_cosine(Rewriter& r) { r.result(0.5 * (r.input(0).op("Exp") + (-r.input(0)).op("Exp"))); }

void area_sine(Rewriter& r) {
  const Term size = r.input(0).op("Abs");
  const Term inverse = size.op("Reciprocal");
  r.result(r.input(0).op("Sign") * log1p(size + size / (inverse + root(1 + inverse * inverse))));
}

void area_cosine(Rewriter& r) {
  const Term x = r.input(0);
  r.result(log1p(x - 1 + root(x - 1) * root(x + 1)));
}

void area_tangent(Rewriter& r) { r.result(0.5 * (log1p(r.input(0)) - log1p(-r.input(0)))); }

void bitwise_not(Rewriter& r) {
  const int64_t ones = -1;
  r.result(r.input(0).with("BitwiseXor", r.constant(Tensor::copy_of(r.input(0).dtype(), {}, &ones))));
}

void is_inf(Rewriter& r) {
  const auto is = [&](const char* flag, double end) { return equal(r.input(0), r.flag(flag) ? end : std::nan("")); };
  r.result(is("detect_negative", -kInfinity).with("Or", is("detect_positive", kInfinity)));
}

void sum(Rewriter& r) { r.result(sum_of_inputs(r)); }

void mean(Rewriter& r) { r.result(sum_of_inputs(r) / real_of(std::ssize(r.node().inputs))); }

}  // namespace tenon::core::lowerings
