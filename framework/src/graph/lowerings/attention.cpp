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

Term with_mask(const Term& scores, Term mask) {
  if (!mask) return scores;
  mask = mask.dtype() == TENON_BOOL ? where(mask, scores.scalar(0), -kInfinity) : mask.cast(scores.dtype());
  return scores + mask.padded(-1, 0, scores.dim(3) - mask.dim(-1), -kInfinity);
}

Term with_keys_hidden(Rewriter& r, Term scores) {
  const auto keep_below = [&](const Term& ends) {
    scores = where(below(r.range(scores.dim(3)), ends), scores, -kInfinity);
  };
  if (r.flag("is_causal"))
    keep_below(plus(r.range(scores.dim(2)) + 1, r.input(kPastKey) ? r.input(kPastKey).dim(2) : Term()).unsqueezed({1}));
  if (r.input(kKeyCounts)) keep_below(r.input(kKeyCounts).reshaped({-1, 1, 1, 1}));
  return scores;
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
  scores = report(1, with_keys_hidden(r, with_mask(scores, r.input(kMask))));
  if (r.real("softcap") > 0) scores = (scores / r.real("softcap")).op("Tanh") * r.real("softcap");
  // Softmax in less than the scores' precision would only lose accuracy.
  const bool widens = r.node().has("softmax_precision") && r.integer("softmax_precision") == TENON_F64;
  const Term weights = report(3, report(2, scores).cast(widens ? TENON_F64 : q.dtype()).op("Softmax").cast(q.dtype()));
  const Term y = product(weights, v.cast(q.dtype()));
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
