// ONNX Runtime's forms of attention, in terms of ONNX's.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Whether each key counts, in a shape that broadcasts to the scores.
Term kept_keys(const Term& mask, const Term& keys) {
  if (mask.rank() == 2) return below(0, mask).unsqueezed({1, 2});
  if (mask.rank() == 3) return below(0, mask).unsqueezed({1});
  const Term positions = mask.rewriter().range(keys.dim(2));
  // A list has an end for each batch, and then perhaps a start for each.
  const Term batch = keys.dim(0);
  const Term bounds =
      mask.of_rank(1).cast(TENON_I64).padded(0, 0, batch * 2 - mask.dim(0)).reshaped({2, batch, 1, 1, 1});
  return both(below(positions, bounds.at(0, 0)), at_most(bounds.at(0, 1), positions));
}

// `q`, `k` and `v` have their heads apart, and `mask` is as ONNX's Attention takes it.
Term attend(Rewriter& r, const Term& q, const Term& k, const Term& v, const Term& mask) {
  Attributes attributes;
  for (const char* name : {"scale", "softcap"}) {
    if (r.node().has(name) && r.real(name) != 0) attributes.push_back(*r.node().find(name));
  }
  return merge_heads(r.op("Attention", {q, k, v, mask}, attributes));
}

// Hidden keys get a finite penalty, so that a query with none left still has an answer.
Term attend_masked(Rewriter& r, const Term& q, const Term& k, const Term& v, const Term& mask, Term bias) {
  if (mask) bias = plus(where(kept_keys(mask, k), q.scalar(0), r.real("mask_filter_value")), bias);
  if (r.flag("unidirectional")) {
    const Term latest = (r.range(q.dim(2)) + (k.dim(2) - q.dim(2))).unsqueezed({1});
    bias = plus(where(at_most(r.range(k.dim(2)), latest), q.scalar(0), -kInfinity), bias);
  }
  return attend(r, q, k, v, bias);
}

void attend_to_projection(Rewriter& r, const Term& projected, const Term& mask, const Term& past, const Term& bias) {
  if (r.flag("do_rotary") || r.flag("past_present_share_buffer"))
    unsupported("do_rotary and past_present_share_buffer are not supported");
  const Dims sizes = r.node().integers("qkv_hidden_sizes");
  Terms parts =
      r.op("Split", {projected, sizes.empty() ? Term() : r.list({sizes})}, {Attribute::of_integer("axis", 2)}, 3);
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = split_heads(parts[i], r.integer("num_heads"));
    if (past && i > 0) parts[i] = join({past.at(0, static_cast<int64_t>(i - 1)), parts[i]}, 2);
  }
  if (r.wants(1)) r.result(stack({parts[1], parts[2]}, 0), 1);
  r.result(attend_masked(r, parts[0], parts[1], parts[2], mask, bias));
}

Term rotated(const Term& x, const Term& cosine, const Term& sine, const Term& positions, bool is_interleaved) {
  return x.rewriter().op("RotaryEmbedding", {x, cosine, sine, positions},
                         {Attribute::of_integer("interleaved", is_interleaved ? 1 : 0),
                          Attribute::of_integer("rotary_embedding_dim", 2 * cosine.size(1))});
}

}  // namespace

void projected_attention(Rewriter& r) {
  attend_to_projection(r, plus(product(r.input(0), r.input(1)), r.input(2)), r.input(3), r.input(4), r.input(5));
}

void quantized_attention(Rewriter& r) {
  const Term projected = r.op("com.microsoft.MatMulIntegerToFloat",
                              {r.input(0), r.input(1), r.input(3), r.input(4), r.input(6), r.input(7), r.input(2)});
  attend_to_projection(r, projected, r.input(5), r.input(8), {});
}

void multi_head_attention(Rewriter& r) {
  Terms parts{r.input(0), r.input(1), r.input(2)};
  // Packed ones are [batch, length, heads, 2 or 3, size].
  const auto unpacked = [](const Term& x, int64_t index) {
    return x.at(3, index).reshaped({x.dims(0, 2), x.dim(2) * x.dim(4)});
  };
  if (!parts[1]) parts = {unpacked(parts[0].of_rank(5), 0), unpacked(parts[0], 1), unpacked(parts[0], 2)};
  if (!parts[2]) parts = {parts[0], unpacked(parts[1].of_rank(5), 0), unpacked(parts[1], 1)};
  const Term width = parts[0].dim(2);
  for (size_t i = 0; i < parts.size(); ++i) {
    // Keys and values whose heads are apart have had their bias.
    if (parts[i].rank() == 4) continue;
    const Term start = width * static_cast<double>(i);
    parts[i] = split_heads(plus(parts[i], r.input(3) ? r.input(3).sliced(0, start, start + parts[i].dim(2)) : Term()),
                           r.integer("num_heads"));
    if (i > 0 && r.input(5 + i)) parts[i] = join({r.input(5 + i), parts[i]}, 2);
  }
  r.result(attend_masked(r, parts[0], r.result(parts[1], 1), r.result(parts[2], 2), r.input(4), r.input(5)));
}

void group_query_attention(Rewriter& r) {
  if (r.integer("smooth_softmax") == 1) unsupported("smooth_softmax is not supported");
  const Dims heads{r.integer("num_heads"), r.integer("kv_num_heads"), r.integer("kv_num_heads")};
  sdk::element_count(heads);
  Terms parts;
  if (r.input(1)) {
    for (size_t i = 0; i < heads.size(); ++i) parts.push_back(split_heads(r.input(i), heads[i]));
  } else {
    parts = r.op("Split", {split_heads(r.input(0), heads[0] + 2 * heads[1]), r.list({heads})},
                 {Attribute::of_integer("axis", 1)}, 3);
  }
  const Term length = r.input(0).dim(1);
  const Term total = r.input(6).cast(TENON_I64).reshaped({1});
  // A first prompt may be padded at its end, and starts at 0 whatever its length.
  const Term starts = (r.input(5).cast(TENON_I64).reshaped({-1}) + 1 - length) * below(length, total).cast(TENON_I64);
  const Term positions = starts.unsqueezed({1}) + r.range(length);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i < 2 && r.flag("do_rotary"))
      parts[i] =
          rotated(parts[i], r.input(7), r.input(8), r.input(9) ? r.input(9) : positions, r.flag("rotary_interleaved"));
    if (i == 0) continue;
    const Term past = r.input(2 + i) ? r.input(2 + i) : parts[i].sliced(2, 0, 0);
    parts[i] =
        r.result(r.op("TensorScatter", {past.padded(2, 0, maximum(total - past.dim(2), 0)), parts[i], starts}), i)
            .sliced(2, 0, total);
  }
  const Term age = positions.unsqueezed({1, 3}) - r.range(total);
  const int64_t window = r.integer("local_window_size");
  const Term kept = window > 0 ? both(at_most(0, age), below(age, real_of(window))) : at_most(0, age);
  // ONNX's Attention caps the masked scores, which would let hidden keys back in.
  if (r.real("softcap") == 0)
    return static_cast<void>(
        r.result(attend(r, parts[0], parts[1], parts[2], r.input(10) ? where(kept, r.input(10), -kInfinity) : kept)));
  const Term q = parts[0];
  const Term grouped = q.reshaped({q.dim(0), heads[1], q.dim(1) / real_of(heads[1]), q.dims(2)});
  const Term scale = r.real("scale") != 0 ? q.scalar(r.real("scale")) : 1 / q.dim(3).cast(q.dtype()).op("Sqrt");
  const Term raw = product(grouped * scale, parts[1].transposed({0, 1, 3, 2}).unsqueezed({2}));
  const Term capped = ((raw / r.real("softcap")).op("Tanh") * r.real("softcap")).reshaped({q.dims(0, 3), total});
  const Term weights = where(kept, plus(capped, r.input(10)), -kInfinity).op("Softmax").reshaped({raw.dims()});
  r.result(merge_heads(product(weights, parts[2].unsqueezed({2})).reshaped({q.dims()})));
}

void offset_rotary_embedding(Rewriter& r) {
  if (r.flag("is_packed_batching") || r.real("scale") != 1)
    unsupported("is_packed_batching and scale are not supported");
  const bool is_packed = r.input(0).rank() == 3;
  const int64_t turned = r.flag("rotary_embedding_dim") ? r.integer("rotary_embedding_dim") : 2 * r.input(2).size(1);
  Term x = r.input(0);
  if (is_packed)
    x = split_heads(x, r.flag("num_heads") ? r.integer("num_heads") : x.size(2) / std::max<int64_t>(turned, 1));
  const Term positions = r.input(1).rank() < 2 ? r.input(1).reshaped({1, 1}) + r.range(x.dim(2)) : r.input(1);
  const Term y = rotated(x, r.input(2).sliced(1, 0, turned / 2), r.input(3), positions, r.flag("interleaved"));
  r.result(is_packed ? merge_heads(y) : y);
}

}  // namespace tenon::core::lowerings
