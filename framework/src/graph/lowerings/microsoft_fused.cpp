// ONNX Runtime's fused activations and normalisations.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

Attribute epsilon_of(const Rewriter& r) { return Attribute::of_real("epsilon", r.real("epsilon")); }

}  // namespace

void bias_gelu(Rewriter& r) {
  r.result(plus(r.input(0), r.input(1))
               .op("Gelu", {Attribute::of_text("approximate", r.node().op.ends_with("FastGelu") ? "tanh" : "none")}));
}

void bias_split_gelu(Rewriter& r) {
  const Terms halves = r.op("Split", {r.input(0) + r.input(1)}, {Attribute::of_integer("axis", -1)}, 2);
  r.result(halves[0] * halves[1].op("Gelu"));
}

void skip_layer_normalization(Rewriter& r) {
  const bool is_simplified = r.node().op.find("Simplified") != std::string::npos;
  const Term sum = r.result(plus(r.input(0), r.input(is_simplified ? 3 : 4)) + r.input(1), 3);
  if (is_simplified) {
    if (r.wants(1) || r.wants(2)) unsupported("the statistics are wanted too");
    return static_cast<void>(r.result(sum.with("RMSNormalization", r.input(2), {epsilon_of(r)})));
  }
  const Terms results = r.op("LayerNormalization", {sum, r.input(2), r.input(3)}, {epsilon_of(r)}, 3);
  for (size_t i = 0; i < results.size(); ++i) r.result(results[i], i);
}

void embed_layer_normalization(Rewriter& r) {
  const Term ids = r.input(0).of_rank(2);
  Term sum = r.input(2).gathered(0, ids) + r.input(3).gathered(0, r.input(8) ? r.input(8) : r.range(ids.dim(1)));
  if (r.input(1)) sum = sum + r.input(4).gathered(0, r.input(1));
  r.result(r.op("LayerNormalization", {r.result(sum, 2), r.input(5), r.input(6)}, {epsilon_of(r)}));
  r.result(r.input(7) ? r.input(7).folded("ReduceSum", {1}).squeezed(1) : r.filled({ids.dim(0)}, TENON_I32, 0), 1);
}

void skip_group_norm(Rewriter& r) {
  const bool is_last = r.flag("channels_last");
  const auto channels_second = [&](const Term& x) { return is_last ? x.moved(-1, 1) : x; };
  const auto as_given = [&](const Term& x) { return is_last ? x.moved(1, -1) : x; };
  Term x = channels_second(r.input(0).of_rank(4));
  if (const Term skip = r.input(3)) x = x + (skip.rank() == 2 ? skip.unsqueezed({2, 3}) : channels_second(skip));
  if (r.input(4)) x = x + per_channel(r.input(4), x);
  r.result(as_given(x), 1);
  const Term y = r.op("GroupNormalization", {x, r.input(1).cast(x.dtype()), r.input(2).cast(x.dtype())},
                      {epsilon_of(r), Attribute::of_integer("num_groups", r.integer("groups"))});
  r.result(as_given(r.flag("activation") ? y.op("Swish") : y));
}

}  // namespace tenon::core::lowerings
