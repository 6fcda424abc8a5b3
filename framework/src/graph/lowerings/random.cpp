// Random ops, from tenon.Random.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Each `stream` of a node is independent. Nodes with the same seed draw the same numbers.
Term fractions(Rewriter& r, const Term& shape, uint64_t stream = 0) {
  const Attribute* seed = r.node().find("seed");
  uint64_t own = r.node().output();
  if (seed != nullptr)
    own = seed->reals.empty() ? static_cast<uint64_t>(seed->integers[0]) : std::bit_cast<uint32_t>(seed->reals[0]);
  const uint64_t offset = (2 * own + stream) * 0x9e3779b97f4a7c15;
  return shape.with("tenon.Random", r.seed(seed != nullptr) + r.constant(Tensor::copy_of(TENON_I64, {}, &offset)));
}

Term result_shape(Rewriter& r) { return r.input(0) ? r.input(0).dims() : r.list({Dims(r.node().integers("shape"))}); }

}  // namespace

void random_uniform(Rewriter& r) {
  r.result(fractions(r, result_shape(r)) * (r.real("high") - r.real("low")) + r.real("low"));
}

// Box and Muller's.
void random_normal(Rewriter& r) {
  const Term radius = (fractions(r, result_shape(r)).op("Log") * -2).op("Sqrt");
  r.result(radius * (fractions(r, result_shape(r), 1) * (2 * std::numbers::pi)).op("Cos") * r.real("scale") +
           r.real("mean"));
}

void bernoulli(Rewriter& r) { r.result(below(fractions(r, result_shape(r)), r.input(0).cast(TENON_F32))); }

// The largest of the logits, each with Gumbel noise added, is a draw from their Softmax.
void multinomial(Rewriter& r) {
  const Term logits = r.input(0).of_rank(2).cast(TENON_F32);
  const Term noise =
      (-fractions(r, r.list({logits.dim(0), r.integer("sample_size"), logits.dim(1)})).op("Log")).op("Log");
  r.result((logits.unsqueezed({1}) - noise)
               .op("ArgMax", {Attribute::of_integer("axis", 2), Attribute::of_integer("keepdims", 0)}));
}

void dropout(Rewriter& r) {
  const Term x = r.input(0);
  const Term given = r.input(1) ? r.input(1).cast(TENON_F32).reshaped({}) : r.filled({}, TENON_F32, 0.5);
  const Term ratio = r.input(2) ? where(r.input(2).reshaped({}), given, 0) : given.scalar(0);
  const Term kept = r.result(at_most(ratio, fractions(r, x.dims())), 1);
  r.result(where(kept, x / (1 - ratio).cast(x.dtype()), 0));
}

}  // namespace tenon::core::lowerings
