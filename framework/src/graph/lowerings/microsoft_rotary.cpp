// ONNX Runtime's forms of rotary embedding, in terms of ONNX's.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Gives the node's input to `turn` with its heads apart, and with the number of pairs that turn.
void turn_heads(Rewriter& r, const std::function<Term(const Term& x, int64_t pairs)>& turn) {
  if (r.flag("is_packed_batching") || r.real("scale") != 1)
    unsupported("is_packed_batching and scale are not supported");
  const Term x = r.input(0);
  const int64_t pairs = r.flag("rotary_embedding_dim") ? r.integer("rotary_embedding_dim") / 2 : r.input(2).size(1);
  if (pairs < 1 || pairs > INT32_MAX) invalid("there are ", pairs, " pairs to turn");
  if (x.rank() != 3) return static_cast<void>(r.result(turn(x, pairs)));
  const int64_t heads = r.flag("num_heads") ? r.integer("num_heads") : x.size(2) / (2 * pairs);
  r.result(merge_heads(turn(split_heads(x, heads), pairs)));
}

}  // namespace

Term rotated(const Term& x, const Term& cosine, const Term& sine, const Term& positions, bool is_interleaved) {
  return x.rewriter().op("RotaryEmbedding", {x, cosine, sine, positions},
                         {Attribute::of_integer("interleaved", is_interleaved ? 1 : 0),
                          Attribute::of_integer("rotary_embedding_dim", 2 * cosine.size(-1))});
}

void offset_rotary_embedding(Rewriter& r) {
  turn_heads(r, [&](const Term& x, int64_t pairs) {
    const Term positions = r.input(1).rank() < 2 ? r.input(1).reshaped({1, 1}) + r.range(x.dim(2)) : r.input(1);
    return rotated(x, r.input(2).sliced(1, 0, pairs), r.input(3), positions, r.flag("interleaved"));
  });
}

void multimodal_rotary_embedding(Rewriter& r) {
  const Dims shares = r.node().integers("mrope_section");
  turn_heads(r, [&](const Term& x, int64_t pairs) {
    if (shares.size() != 3 || std::ranges::min(shares) < 0 || std::ranges::max(shares) > pairs ||
        shares[0] + shares[1] + shares[2] != pairs)
      invalid("mrope_section is ", shares, "; expected three numbers that add up to ", pairs);
    const Term streams = r.table(TENON_I64, {pairs}, [&](int64_t i) {
      if (r.flag("mrope_layout")) return i / 3 < shares[static_cast<size_t>(i % 3)] ? real_of(i % 3) : 0.0;
      return i < shares[0] ? 0.0 : i < shares[0] + shares[1] ? 1.0 : 2.0;
    });
    const Term positions = r.input(1).of_rank(3).moved(0, 2).gathered(2, streams);
    const auto of_tokens = [&](const Term& table) {
      return table.with("GatherElements", positions.reshaped({positions.count(0, 2), pairs}))
          .reshaped({positions.dims()});
    };
    return rotated(x, of_tokens(r.input(2)), of_tokens(r.input(3)), {}, r.flag("interleaved"));
  });
}

}  // namespace tenon::core::lowerings
