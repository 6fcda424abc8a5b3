// ONNX's Attention as Tenon's own, that as matrix products and a Softmax, and rotary embedding.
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

// As tenon.ScaledDotProductAttention has it.
struct Scoring {
  Term mask;
  Term scale;
  Term first_position;
  int64_t left_window = -1;
  int64_t right_window = -1;
  float softcap = 0;
  std::string_view zeros_for;
  tenon_dtype softmax_dtype = TENON_DTYPE_NONE;  // if it isn't that of the scores
};

// What is added to the scores: minus infinity for a hidden key. It may be absent.
Term bias_of(const Scoring& how, const Term& q, const Term& k) {
  if (std::max(how.left_window, how.right_window) < 0) return how.mask;
  Rewriter& r = q.rewriter();
  const Term ahead = r.range(k.dim(-1)) - plus(r.range(q.dim(-2)).unsqueezed({1}), how.first_position);
  Term visible;
  const auto require = [&](const Term& condition) { visible = visible ? both(visible, condition) : condition; };
  if (how.left_window >= 0) require(at_most(-real_of(how.left_window), ahead));
  if (how.right_window >= 0) require(at_most(ahead, real_of(how.right_window)));
  return where(visible, how.mask ? how.mask : q.scalar(0), -kInfinity);
}

// The result, and the scores at each stage that qk_matmul_output_mode names. `k` has its keys as columns.
std::pair<Term, Terms> spelled_out(const Scoring& how, const Term& q, const Term& k, const Term& v) {
  const Term scaled = product(how.scale ? q * how.scale : q, k);
  const Term capped = how.softcap > 0 ? (scaled / how.softcap).op("Tanh") * how.softcap : scaled;
  const Term bias = bias_of(how, q, k);
  const Term masked = plus(capped, bias);
  Term weights = how.softmax_dtype != TENON_DTYPE_NONE ? masked.cast(how.softmax_dtype).op("Softmax").cast(q.dtype())
                                                       : masked.op("Softmax");
  if (how.zeros_for == "nan") weights = where(weights.op("IsNaN"), 0, weights);
  // The bias tells whether a query sees no key, and not a NaN among the weights, which may be the data's.
  const Term is_blind = bias && how.zeros_for == "blind" ? equal(bias.folded("ReduceMax", {-1}), -kInfinity) : Term();
  const auto unless_blind = [&](const Term& x) { return is_blind ? where(is_blind, 0, x) : x; };
  return {unless_blind(product(weights, v)), {scaled, capped, masked, unless_blind(weights)}};
}

// Of ONNX's Attention. `q` and `k` have their heads apart.
Scoring scoring_of(Rewriter& r, const Term& q, const Term& k) {
  Scoring how{.left_window = r.integer("left_window_size"),
              .right_window = r.flag("is_causal") ? 0 : r.integer("right_window_size"),
              .softcap = r.real("softcap")};
  if (std::min(how.left_window, how.right_window) < -1)
    invalid("a window's size is ", std::min(how.left_window, how.right_window), "; expected at least -1");
  how.scale =
      r.node().has("scale") ? q.scalar(r.real("scale")) : (1 / q.dim(3).cast(TENON_F64).op("Sqrt")).cast(q.dtype());
  if (const Term mask = r.input(kMask)) {
    how.mask = mask.dtype() == TENON_BOOL ? where(mask, q.scalar(0), -kInfinity) : mask.cast(q.dtype());
    how.mask = how.mask.padded(-1, 0, k.dim(2) - how.mask.dim(-1), -kInfinity);
  }
  const Term counts = r.input(kKeyCounts) ? r.input(kKeyCounts).reshaped({-1, 1, 1, 1}) : Term();
  if (counts) how.mask = where(below(r.range(k.dim(2)), counts), how.mask ? how.mask : q.scalar(0), -kInfinity);
  if (std::max(how.left_window, how.right_window) >= 0)
    how.first_position = r.input(kPastKey) ? r.input(kPastKey).dim(2) : counts ? counts - q.dim(2) : Term();
  how.zeros_for = how.mask || how.left_window >= 0 ? "blind" : "none";
  // Softmax in less than the scores' precision would only lose accuracy.
  if (r.node().has("softmax_precision") && r.integer("softmax_precision") == TENON_F64) how.softmax_dtype = TENON_F64;
  return how;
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
  const Term q = heads_of(kQuery);
  const Term k = r.result(heads_of(kKey), 1);
  const Term v = r.result(heads_of(kValue), 2).cast(q.dtype());
  const Scoring how = scoring_of(r, q, k);
  Term y;
  if (r.wants(3) || how.softmax_dtype != TENON_DTYPE_NONE) {
    const auto [result, scores] =
        spelled_out(how, q, for_each_head(q, k).transposed({0, 1, 3, 2}), for_each_head(q, v));
    r.result(scores[static_cast<size_t>(r.integer("qk_matmul_output_mode"))], 3);
    y = result;
  } else {
    y = r.op("tenon.ScaledDotProductAttention",
             {q, k.transposed({0, 1, 3, 2}), v, how.mask, how.scale, how.first_position},
             {Attribute::of_integer("left_window_size", how.left_window),
              Attribute::of_integer("right_window_size", how.right_window), Attribute::of_integer("shares_heads", 1),
              Attribute::of_real("softcap", how.softcap), Attribute::of_text("zeros_for", std::string(how.zeros_for))});
  }
  r.result(is_packed ? merge_heads(y) : y);
}

void scaled_attention(Rewriter& r) {
  const Term q = r.input(kQuery);
  const auto unshared = [&](Input input) {
    return r.flag("shares_heads") ? for_each_head(q, r.input(input)) : r.input(input);
  };
  const Scoring how{
      r.input(kMask),    r.input(4),         r.input(5), r.integer("left_window_size"), r.integer("right_window_size"),
      r.real("softcap"), r.text("zeros_for")};
  r.result(spelled_out(how, q, unshared(kKey), unshared(kValue)).first);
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
