// ONNX Runtime's forms of attention with a head of keys for each head of queries, in terms of ONNX's.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Whether each key counts, in a shape that broadcasts to the scores.
Term kept_keys(const Term& mask, const Term& queries, const Term& keys) {
  if (mask.rank() == 2) return below(0, mask).unsqueezed({1, 2});
  if (mask.rank() == 3) return below(0, mask).unsqueezed({1});
  const Term count = keys.dim(2);
  // This form has a row and a column for every position that the model allows.
  if (mask.rank() == 4) return below(0, mask.sliced(2, count - queries.dim(2), count).sliced(3, 0, count));
  // A list has an end for each batch. If it is twice that long, it then has a start for each.
  const Term batch = keys.dim(0);
  const Term bounds =
      mask.of_rank(1).cast(TENON_I64).padded(0, 0, batch * 2 - mask.dim(0)).reshaped({2, batch, 1, 1, 1});
  const Term starts = bounds.at(0, 1) * equal(mask.dim(0), batch * 2).cast(TENON_I64);
  const Term positions = mask.rewriter().range(count);
  return both(below(positions, bounds.at(0, 0)), at_most(starts, positions));
}

// Gives the result, and the scores before Softmax. `q`, `k` and `v` have their heads apart. Hidden keys get a finite
// penalty, so that a query with none left still has an answer.
std::pair<Term, Term> attend(Rewriter& r, const Term& q, const Term& k, const Term& v, const Term& mask, Term bias) {
  if (mask) bias = plus(where(kept_keys(mask, q, k), q.scalar(0), r.real("mask_filter_value")), bias);
  // A last axis of 1 broadcasts here, where ONNX's Attention would hide the other keys.
  if (bias) bias = bias.expanded({k.dim(2)});
  if (r.flag("unidirectional") && !r.wants(3)) {
    // A bias for it would be as large as a head's scores.
    const Term scale = r.real("scale") != 0 ? q.scalar(r.real("scale")) : 1 / q.dim(3).cast(q.dtype()).op("Sqrt");
    const Attributes causal{Attribute::of_integer("right_window_size", 0), Attribute::of_integer("shares_heads", 1),
                            Attribute::of_text("zeros_for", "blind")};
    return {merge_heads(r.op("tenon.ScaledDotProductAttention",
                             {q, k.transposed({0, 1, 3, 2}), v, bias, scale, k.dim(2) - q.dim(2)}, causal)),
            {}};
  }
  if (r.flag("unidirectional")) {
    const Term latest = (r.range(q.dim(2)) + (k.dim(2) - q.dim(2))).unsqueezed({1});
    bias = plus(where(at_most(r.range(k.dim(2)), latest), q.scalar(0), -kInfinity), bias);
  }
  Attributes attributes = score_attributes(r);
  attributes.push_back(Attribute::of_integer("qk_matmul_output_mode", 2));
  const Terms results = r.op("Attention", {q, k, v, bias}, attributes, 4);
  return {merge_heads(results[0]), results[3]};
}

struct Cache {
  Term present;
  Term in_use;
};

// With `filled`, the cache keeps its size, and the new tokens go after so many.
Cache appended(const Term& past, const Term& tokens, const Term& filled) {
  if (!past) return {tokens, tokens};
  if (!filled) {
    const Term all = join({past, tokens}, 2);
    return {all, all};
  }
  const Term start = filled.cast(TENON_I64).reshaped({1});
  const Term present = past.rewriter().op("TensorScatter", {past, tokens, start.expanded({past.dim(0)})});
  return {present, present.sliced(2, 0, start + tokens.dim(2))};
}

// Takes each earlier token from the beam that `beams` names for it. The latest `fresh` are each beam's own.
Term from_beams(const Term& cache, const Term& beams, const Term& fresh) {
  Rewriter& r = cache.rewriter();
  const Term own = r.range(cache.dim(0)).unsqueezed({1});
  const Term named = beams.of_rank(3).cast(TENON_I64).reshaped({cache.dim(0), beams.dim(2)}).sliced(1, 0, cache.dim(2));
  const Term sources =
      where(below(r.range(cache.dim(2)), cache.dim(2) - fresh), own - own.with("Mod", beams.dim(1)) + named, own);
  return cache.with("GatherElements", sources.unsqueezed({1, 3}).expanded({cache.dims()}));
}

void attend_to_projection(Rewriter& r, const Term& projected, const Term& mask, const Term& past, const Term& bias,
                          const Term& filled) {
  if (r.flag("do_rotary")) unsupported("do_rotary is not supported");
  if (past && r.flag("past_present_share_buffer") && !filled)
    invalid("past_present_share_buffer needs the input past_sequence_length");
  const Dims sizes = r.node().integers("qkv_hidden_sizes");
  Terms parts =
      r.op("Split", {projected, sizes.empty() ? Term() : r.list({sizes})}, {Attribute::of_integer("axis", 2)}, 3);
  for (Term& part : parts) part = split_heads(part, r.integer("num_heads"));
  const Cache keys = appended(past ? past.at(0, 0) : past, parts[1], filled);
  const Cache values = appended(past ? past.at(0, 1) : past, parts[2], filled);
  if (r.wants(1)) r.result(stack({keys.present, values.present}, 0), 1);
  r.result(attend(r, parts[0], keys.in_use, values.in_use, mask, bias).first);
}

}  // namespace

Attributes score_attributes(const Rewriter& r) {
  Attributes attributes;
  for (const char* name : {"scale", "softcap"}) {
    if (r.node().has(name) && r.real(name) != 0) attributes.push_back(*r.node().find(name));
  }
  return attributes;
}

void projected_attention(Rewriter& r) {
  attend_to_projection(r, plus(product(r.input(0), r.input(1)), r.input(2)), r.input(3), r.input(4), r.input(5),
                       r.flag("past_present_share_buffer") ? r.input(6) : Term());
}

void quantized_attention(Rewriter& r) {
  const Term projected = r.op("com.microsoft.MatMulIntegerToFloat",
                              {r.input(0), r.input(1), r.input(3), r.input(4), r.input(6), r.input(7), r.input(2)});
  attend_to_projection(r, projected, r.input(5), r.input(8), {}, {});
}

void multi_head_attention(Rewriter& r) {
  enum Input : size_t { kBias = 3, kMask, kScoreBias, kPastKey, kFilled = 8, kBeams };
  Terms parts{r.input(0), r.input(1), r.input(2)};
  // Packed ones are [batch, length, heads, 2 or 3, size].
  const auto part_of = [](const Term& x, int64_t index) {
    return x.at(3, index).reshaped({x.dims(0, 2), x.dim(2) * x.dim(4)});
  };
  if (!parts[1]) parts = {part_of(parts[0].of_rank(5), 0), part_of(parts[0], 1), part_of(parts[0], 2)};
  if (!parts[2]) parts = {parts[0], part_of(parts[1].of_rank(5), 0), part_of(parts[1], 1)};
  const Term width = parts[0].dim(2);
  for (size_t i = 0; i < parts.size(); ++i) {
    // Keys and values whose heads are apart have had their bias, and have no past.
    if (parts[i].rank() == 4) {
      if (i > 0) r.result(parts[i], i);
      continue;
    }
    const Term start = width * static_cast<double>(i);
    const Term bias = r.input(kBias) ? r.input(kBias).sliced(0, start, start + parts[i].dim(2)) : Term();
    parts[i] = split_heads(plus(parts[i], bias), r.integer("num_heads"));
    if (i == 0) continue;
    const Cache cache = appended(r.input(kPastKey + i - 1), parts[i], r.input(kFilled));
    r.result(cache.present, i);
    parts[i] = r.input(kBeams) ? from_beams(cache.in_use, r.input(kBeams), parts[i].dim(2)) : cache.in_use;
  }
  const auto [y, scores] = attend(r, parts[0], parts[1], parts[2], r.input(kMask), r.input(kScoreBias));
  r.result(y);
  r.result(scores, 3);
}

}  // namespace tenon::core::lowerings
