// Attention as matrix products and a Softmax, and rotary embedding.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

enum Input : size_t { kQuery, kKey, kValue, kMask, kPastKey, kPastValue, kKeyCounts };

// Repeats each head of keys or values for the queries that share it.
Term for_each_head(const Term& q, const Term& x) {
  const Term repeats = q.dim(1) / x.dim(1);
  if (repeats.value().constant && repeats.integer() == 1) return x;
  return x.unsqueezed({2}).expanded({repeats, 1, 1}).reshaped({x.dim(0), q.dim(1), x.dim(2), x.dim(3)});
}

// Whether each query sees each key, going by their positions alone. Absent if all see all.
Term visible_keys(Rewriter& r, const Term& queries, const Term& keys) {
  const Term counts = r.input(kKeyCounts) ? r.input(kKeyCounts).reshaped({-1, 1, 1, 1}) : Term();
  const Term first = r.input(kPastKey) ? r.input(kPastKey).dim(2) : counts ? counts - queries : Term();
  const Term own = plus(r.range(queries).unsqueezed({1}), first);
  const Term key = r.range(keys);
  Term visible = counts ? below(key, counts) : Term();
  const auto require = [&](const Term& condition) { visible = visible ? both(visible, condition) : condition; };
  const int64_t left = r.integer("left_window_size");
  const int64_t right = r.flag("is_causal") ? 0 : r.integer("right_window_size");
  if (std::min(left, right) < -1) invalid("a window's size is ", std::min(left, right), "; expected at least -1");
  if (left >= 0) require(at_most(own - key, real_of(left)));
  if (right >= 0) require(at_most(key - own, real_of(right)));
  return visible;
}

// What is added to the scores: minus infinity for a hidden key. It may be absent.
Term bias_of(Rewriter& r, const Term& q, const Term& k) {
  Term bias = r.input(kMask);
  if (bias) {
    bias = bias.dtype() == TENON_BOOL ? where(bias, q.scalar(0), -kInfinity) : bias.cast(q.dtype());
    bias = bias.padded(-1, 0, k.dim(2) - bias.dim(-1), -kInfinity);
  }
  const Term visible = visible_keys(r, q.dim(2), k.dim(2));
  return visible ? where(visible, bias ? bias : q.scalar(0), -kInfinity) : bias;
}

// Whether a query sees no key at all. The bias tells that, and not a NaN among the weights, which may be the data's.
Term sees_nothing(Rewriter& r, const Term& bias) {
  const bool can_happen = r.input(kMask) || r.input(kKeyCounts) || r.integer("left_window_size") >= 0;
  return can_happen ? equal(bias.folded("ReduceMax", {-1}), -kInfinity) : Term();
}

}  // namespace

Term split_heads(const Term& x, int64_t heads) {
  if (heads < 1) invalid("there are ", heads, " heads");
  return x.of_rank(3).reshaped({x.dim(0), x.dim(1), heads, x.dim(2) / real_of(heads)}).transposed({0, 2, 1, 3});
}

Term merge_heads(const Term& x) {
  return x.transposed({0, 2, 1, 3}).reshaped({x.dim(0), x.dim(2), x.dim(1) * x.dim(3)});
}

void attention(Rewriter& r) {
  const bool is_packed = r.input(kQuery).rank() == 3;
  const auto heads_of = [&](size_t input) {
    const Term x = is_packed ? split_heads(r.input(input), r.integer(input == kQuery ? "q_num_heads" : "kv_num_heads"))
                             : r.input(input);
    const Term past = input == kQuery ? Term() : r.input(input + kPastKey - kKey);
    return past ? join({past, x}, 2) : x;
  };
  const auto report = [&](int64_t mode, const Term& scores) {
    return r.integer("qk_matmul_output_mode") == mode ? r.result(scores, 3) : scores;
  };
  const Term q = heads_of(kQuery);
  const Term k = for_each_head(q, r.result(heads_of(kKey), 1));
  const Term v = for_each_head(q, r.result(heads_of(kValue), 2));
  const Term scale =
      r.node().has("scale") ? q.scalar(r.real("scale")) : (1 / q.dim(3).cast(TENON_F64).op("Sqrt")).cast(q.dtype());
  Term scores = report(0, product(q * scale, k.transposed({0, 1, 3, 2})));
  if (r.real("softcap") > 0) scores = (scores / r.real("softcap")).op("Tanh") * r.real("softcap");
  const Term bias = bias_of(r, q, k);
  scores = report(2, plus(report(1, scores), bias));
  // Softmax in less than the scores' precision would only lose accuracy.
  const bool widens = r.node().has("softmax_precision") && r.integer("softmax_precision") == TENON_F64;
  const Term weights = scores.cast(widens ? TENON_F64 : q.dtype()).op("Softmax").cast(q.dtype());
  const Term is_blind = sees_nothing(r, bias);
  const auto unless_blind = [&](const Term& x) { return is_blind ? where(is_blind, 0, x) : x; };
  report(3, unless_blind(weights));
  const Term y = unless_blind(product(weights, v.cast(q.dtype())));
  r.result(is_packed ? merge_heads(y) : y);
}

void rotary_embedding(Rewriter& r) {
  const bool is_packed = r.input(0).rank() == 3;
  const Term x = is_packed ? split_heads(r.input(0), r.integer("num_heads")) : r.input(0).of_rank(4);
  const Term turned = r.flag("rotary_embedding_dim") ? r.list({r.integer("rotary_embedding_dim")}) : x.dim(3);
  const Term pairs = turned / 2;
  const auto of_tokens = [&](const Term& cache) {
    return (r.input(3) ? cache.gathered(0, r.input(3)) : cache).of_rank(3).sliced(2, 0, pairs).unsqueezed({1});
  };
  const Term cosine = of_tokens(r.input(1));
  const Term sine = of_tokens(r.input(2));
  const bool is_interleaved = r.flag("interleaved");
  const Term a = is_interleaved ? x.sliced(3, 0, turned, 2) : x.sliced(3, 0, pairs);
  const Term b = is_interleaved ? x.sliced(3, 1, turned, 2) : x.sliced(3, pairs, turned);
  const Terms parts{a * cosine - b * sine, a * sine + b * cosine};
  Term y = is_interleaved ? stack(parts, 4).reshaped({x.dim(0), x.dim(1), x.dim(2), turned}) : join(parts, 3);
  if (r.flag("rotary_embedding_dim")) y = join({y, x.sliced(3, turned, Term::kEnd)}, 3);
  r.result(is_packed ? merge_heads(y) : y);
}

}  // namespace tenon::core::lowerings
