// ONNX Runtime's attention for decoders, which keeps a cache that each batch fills to its own length.
#include "tenon/sdk/group_query_attention.hpp"
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

using enum sdk::gqa::Input;
using sdk::gqa::Input;

// The keys and the values that the queries may see.
struct Seen {
  Terms parts;
  Term positions;  // of each key, as [batch or 1, keys]
};

Terms heads_of(Rewriter& r) {
  const Dims heads{r.integer("num_heads"), r.integer("kv_num_heads"), r.integer("kv_num_heads")};
  sdk::element_count(heads);
  if (!r.input(kKey)) {
    return r.op("Split", {split_heads(r.input(kQuery), heads[0] + 2 * heads[1]), r.list({heads})},
                {Attribute::of_integer("axis", 1)}, 3);
  }
  Terms parts;
  for (size_t i = 0; i < heads.size(); ++i) parts.push_back(split_heads(r.input(i), heads[i]));
  return parts;
}

// Normalises and turns the queries or the keys. `positions` has one for each query.
Term embedded(Rewriter& r, Term x, Input which, const Term& positions) {
  if (const Term weight = r.input(kQueryNorm + which)) {
    const char* own = which == kQuery ? "q_norm_epsilon" : "k_norm_epsilon";
    x = x.with("RMSNormalization", weight,
               {Attribute::of_real("epsilon", r.real(r.node().has(own) ? own : "qk_norm_epsilon"))});
  }
  if (!r.flag("do_rotary")) return x;
  // A layer that shares another's cache has no keys of its own.
  return rotated(x, r.input(kCosine), r.input(kSine), positions.sliced(1, 0, x.dim(2)), r.flag("rotary_interleaved"));
}

// Each token has the row of its position. `starts` is [batch, 1].
Seen in_whole_cache(Rewriter& r, const Terms& fresh, const Term& starts, const Term& total) {
  Seen seen{{}, r.range(total).unsqueezed({0})};
  for (size_t i = 0; i < fresh.size(); ++i) {
    const Term past = r.input(kPastKey + i) ? r.input(kPastKey + i) : fresh[i].sliced(2, 0, 0);
    const Term grown = past.padded(2, 0, maximum(total - past.dim(2), 0));
    seen.parts.push_back(
        r.result(r.op("TensorScatter", {grown, fresh[i], starts.squeezed(1)}), 1 + i).sliced(2, 0, total));
  }
  return seen;
}

// The latest tokens lie in order from row 0. A full cache drops all but the window at once. `starts` and `ends` count
// the tokens before and after this step, as [batch, 1].
Seen in_sliding_cache(Rewriter& r, const Terms& fresh, const Term& starts, const Term& ends) {
  const int64_t window = r.integer("local_window_size");
  if (window < 1) invalid("sliding_window_cache needs a local_window_size");
  const Term capacity = r.input(kPastKey).dim(2);
  if (capacity.value().constant && capacity.integer() < window)
    invalid("the cache has ", capacity.integer(), " rows; expected at least the window's ", window);
  // Where only a run tells the size, reading the window's last row refuses a cache that lacks it.
  const Term stride = capacity - r.range(capacity).gathered(0, r.list({window - 1}));
  const auto first_held = [&](const Term& count) {
    return (maximum(count - capacity, 0) + stride - 1) / stride * stride;
  };
  const Term before = first_held(starts) + r.range(capacity);
  const Term after = first_held(ends) + r.range(capacity);
  const Term sources = where(below(after, starts), after - first_held(starts), capacity + after - starts);
  const Term is_held = below(after, ends).unsqueezed({1, 3});
  Seen seen{{}, join({where(below(before, starts), before, ends), starts + r.range(fresh[0].dim(2))}, 1)};
  for (size_t i = 0; i < fresh.size(); ++i) {
    const Term past = r.input(kPastKey + i);
    const Term all = seen.parts.emplace_back(join({past, fresh[i]}, 2));
    const Term rows = minimum(sources, all.dim(2) - 1).unsqueezed({1, 3}).expanded({past.dims()});
    r.result(where(is_held, all.with("GatherElements", rows, {Attribute::of_integer("axis", 2)}), 0), 1 + i);
  }
  return seen;
}

// The columns of the node's bias go by position.
Term bias_for(Rewriter& r, const Seen& seen) {
  const Term bias = r.input(kBias);
  if (!bias || !r.flag("sliding_window_cache")) return bias;
  const Term columns = minimum(seen.positions, bias.dim(3) - 1).unsqueezed({1, 2}).expanded({bias.dims(1, 3), 1});
  return bias.expanded({columns.dim(0), 1, 1, 1}).with("GatherElements", columns, {Attribute::of_integer("axis", 3)});
}

// A sink is one more key of zeros, whose score is all bias.
Term with_sink(Rewriter& r, Seen& seen, const Term& bias) {
  for (Term& part : seen.parts) part = part.padded(2, 0, 1);
  const Term wider = bias.padded(3, 0, 1);
  if (!r.input(kSink)) return wider;
  return where(below(r.range(wider.dim(3)), bias.dim(3)), wider, r.input(kSink).reshaped({-1, 1, 1}));
}

}  // namespace

void group_query_attention(Rewriter& r) {
  const Terms parts = heads_of(r);
  const auto per_batch = [&](Input input) { return r.input(input).cast(TENON_I64).reshaped({-1, 1}); };
  const Term ends = per_batch(kLastPositions) + 1;
  // A first prompt may be padded at its end, and starts at 0 whatever its length.
  const auto starts_of = [&](const Term& x) {
    return maximum(ends - (r.input(kQueryCounts) ? per_batch(kQueryCounts) : x.dim(2)), 0);
  };
  const Term positions = starts_of(parts[kQuery]) + r.range(parts[kQuery].dim(2));
  // The padding of a chunk may lie past the rotary tables.
  Term angles = r.input(kQueryCounts) ? minimum(positions, ends - 1) : positions;
  if (r.input(kPositions)) angles = r.input(kPositions);
  const Term q = embedded(r, parts[kQuery], kQuery, angles);
  const Terms fresh{embedded(r, parts[kKey], kKey, angles), parts[kValue]};
  const Term starts = starts_of(parts[kKey]);
  const bool slides = r.flag("sliding_window_cache");
  Seen seen = slides ? in_sliding_cache(r, fresh, starts, ends)
                     : in_whole_cache(r, fresh, starts, r.input(kTotal).cast(TENON_I64).reshaped({1}));

  const Term exists = below(seen.positions, ends);
  // A cache may hold anything in its unused rows, and a weight of zero wouldn't hide a NaN.
  for (Term& part : seen.parts) part = where(exists.unsqueezed({1, 3}), part, 0);
  const Term age = positions.unsqueezed({1, 3}) - seen.positions.unsqueezed({1, 2});
  Term kept = exists.unsqueezed({1, 2});
  if (r.flag("causal")) kept = both(kept, at_most(0, age));
  if (r.integer("local_window_size") > 0) kept = both(kept, below(age, real_of(r.integer("local_window_size"))));
  const Term given = bias_for(r, seen);
  Term bias = where(kept, given ? given : q.scalar(0), -kInfinity);
  if (r.input(kSink) || r.integer("smooth_softmax") == 1) bias = with_sink(r, seen, bias);

  Attributes attributes = score_attributes(r);
  attributes.push_back(Attribute::of_integer("qk_matmul_output_mode", r.integer("qk_output") == 2 ? 3 : 2));
  const Terms results = r.op("Attention", {q, seen.parts[0], seen.parts[1], bias}, attributes, 4);
  r.result(merge_heads(results[0]));
  if (!r.wants(3)) return;
  if (slides) unsupported("output_qk is not supported with sliding_window_cache");
  const Term scores = results[3].sliced(3, 0, seen.positions.dim(1));
  r.result(where(kept, scores, 0), 3);
}

void narrow_group_query_attention(Rewriter& r) {
  Terms inputs = r.inputs();
  for (const Input past : {kPastKey, kPastValue}) inputs[past] = inputs[past].cast(TENON_F32);
  const Terms results = r.op("com.microsoft.GroupQueryAttention", inputs, r.node().attributes, 3);
  for (size_t i = 0; i < results.size(); ++i) r.result(results[i], i);
}

// The blocks that are left out become a bias.
void sparse_attention(Rewriter& r) {
  enum Own : size_t { kRowStarts = 5, kColumns, kOwnTotal, kEnds, kOwnCosine, kOwnSine };
  const Term row_starts = r.input(kRowStarts).of_rank(2).cast(TENON_I64);
  const Term columns = r.input(kColumns).of_rank(2).cast(TENON_I64);
  const Term blocks = row_starts.dim(1) - 1;
  const Term entries = r.range(columns.dim(1));
  // Entries past the last row are padding. They go to one more row, which is never read.
  const Term rows = at_most(row_starts.sliced(1, 1, Term::kEnd).unsqueezed({1}), entries.unsqueezed({1}))
                        .cast(TENON_I32)
                        .folded("ReduceSum", {2})
                        .squeezed(2)
                        .cast(TENON_I64);
  const Term x = r.input(kQuery);
  const Term hidden = r.filled({columns.dim(0), (blocks + 1) * blocks}, x.dtype(), -kInfinity);
  const Term layouts =
      r.op("ScatterElements", {hidden, rows * blocks + maximum(columns, 0), r.filled({columns.dims()}, x.dtype(), 0)},
           {Attribute::of_integer("axis", 1)})
          .reshaped({columns.dim(0), blocks + 1, blocks});
  const double size = real_of(r.integer("sparse_block_size"));
  const Term ends = r.input(kEnds).cast(TENON_I64).reshaped({-1, 1});
  const Term queries = maximum(ends - x.dim(1), 0) + r.range(x.dim(1));
  const Term bias = layouts.gathered(0, r.range(r.integer("num_heads")).with("Mod", columns.dim(0)))
                        .gathered(1, queries / size)
                        .gathered(3, r.range(r.input(kOwnTotal).cast(TENON_I64).reshaped({1})) / size)
                        .transposed({1, 0, 2, 3});
  const char* whole = "com.microsoft.GroupQueryAttention";
  const Terms results = r.op(whole,
                             {x,
                              r.input(kKey),
                              r.input(kValue),
                              r.input(kPastKey),
                              r.input(kPastValue),
                              r.input(kEnds) - 1,
                              r.input(kOwnTotal),
                              r.input(kOwnCosine),
                              r.input(kOwnSine),
                              {},
                              bias},
                             r.attributes_for(whole), 3);
  for (size_t i = 0; i < results.size(); ++i) r.result(results[i], i);
}

}  // namespace tenon::core::lowerings
