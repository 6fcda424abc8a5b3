// Activations.
#include "tenon/sdk/activation.hpp"

#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

Term unit_ramp(const Term& x, double slope, double offset) { return (x * slope + offset).clipped(0, 1); }

Term exponential_unit(const Term& x, const Term& exponent, double alpha) {
  return where(below(x, 0), exponent.op("tenon.Expm1") * alpha, x);
}

}  // namespace

Term activated(const Term& x, std::string_view name, std::span<const float> parameters) {
  if (name.empty()) return x;
  if (name == "Clip" && parameters.size() == 2) return x.clipped(parameters[0], parameters[1]);
  const OpSchema* op = find_op(name);
  if (op == nullptr || op->inputs.size() != 1 ||
      (op->family != std::string_view("activation") && op->family != std::string_view("unary")))
    invalid("there is no activation \"", name, "\" with ", parameters.size(), " parameters");
  Attributes attributes;
  for (size_t i = 0; i < std::min(parameters.size(), op->attributes.size()); ++i)
    attributes.push_back(Attribute::of_real(std::string(op->attributes[i].name), parameters[i]));
  return x.op(op->name, attributes);
}

void softplus(Rewriter& r) { r.result(r.input(0).op("Relu") + (-r.input(0).op("Abs")).op("Exp").op("tenon.Log1p")); }

void log_sigmoid(Rewriter& r) { r.result(-(-r.input(0)).op("Softplus")); }

void softsign(Rewriter& r) { r.result(r.input(0) / (1 + r.input(0).op("Abs"))); }

void mish(Rewriter& r) { r.result(r.input(0) * r.input(0).op("Softplus").op("Tanh")); }

void swish(Rewriter& r) { r.result(r.input(0) * (r.input(0) * r.real("alpha")).op("Sigmoid")); }

void elu(Rewriter& r) { r.result(exponential_unit(r.input(0), r.input(0), r.real("alpha"))); }

void celu(Rewriter& r) { r.result(exponential_unit(r.input(0), r.input(0) / r.real("alpha"), r.real("alpha"))); }

void selu(Rewriter& r) {
  const auto given = [&](const char* name, double usual) { return r.node().has(name) ? r.real(name) : usual; };
  r.result(exponential_unit(r.input(0), r.input(0), given("alpha", sdk::kSeluAlpha)) * given("gamma", sdk::kSeluGamma));
}

void thresholded_relu(Rewriter& r) { r.result(where(below(r.real("alpha"), r.input(0)), r.input(0), 0)); }

void leaky_relu(Rewriter& r) { r.result(where(below(r.input(0), 0), r.input(0) * r.real("alpha"), r.input(0))); }

void parametric_relu(Rewriter& r) { r.result(where(below(r.input(0), 0), r.input(0) * r.input(1), r.input(0))); }

void hard_sigmoid(Rewriter& r) { r.result(unit_ramp(r.input(0), r.real("alpha"), r.real("beta"))); }

void hard_swish(Rewriter& r) { r.result(r.input(0) * unit_ramp(r.input(0), 1.0 / 6, 0.5)); }

void gelu(Rewriter& r) {
  const Term x = r.input(0);
  const Term curve = r.text("approximate") == "tanh"
                         ? (x * (x * x * sdk::kGeluCubic + 1) * std::sqrt(2 / std::numbers::pi)).op("Tanh")
                         : (x / std::numbers::sqrt2).op("Erf");
  r.result(x * 0.5 * (curve + 1));
}

void gated_unit(Rewriter& r) {
  r.result(r.input(0).op(r.node().op == "SwiGLU" ? "Swish" : "Gelu", r.node().attributes) * r.input(1));
}

void shrink(Rewriter& r) {
  const Term x = r.input(0).cast(real_type(r.input(0)));
  const float bias = r.real("bias");
  r.result(where(below(x, -r.real("lambd")), x + bias, where(below(r.real("lambd"), x), x - bias, 0)));
}

}  // namespace tenon::core::lowerings
