// Mixtures of experts. The tokens are sorted by expert, so that each expert does one ordinary product, on its own only.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

constexpr int64_t kMostExperts = 4096;

using Expert = std::function<Term(const Term& rows, int64_t expert)>;

// `x` is [tokens, inputs] and `choices` [tokens, k]. Gives [tokens, k, outputs].
Term through_experts(const Term& x, const Term& choices, int64_t count, const Expert& apply_expert) {
  if (count < 1 || count > kMostExperts) unsupported("there are ", count, " experts; expected 1 to ", kMostExperts);
  Rewriter& r = x.rewriter();
  const auto earlier = [&](const Term& list, int64_t axis) {
    return list.with("CumSum", r.list({axis}).squeezed(0), {Attribute::of_integer("exclusive", 1)});
  };
  // Looking the choices up checks them.
  const Term chosen = r.range(count).gathered(0, choices.of_rank(2).reshaped({choices.count(), 1}));
  const Term is_chosen = equal(chosen, r.range(count)).cast(TENON_I32);
  const Term shares = is_chosen.folded("ReduceSum", {0});
  const Term places = (earlier(is_chosen, 0) + earlier(shares, 1))
                          .with("GatherElements", chosen, {Attribute::of_integer("axis", 1)})
                          .squeezed(1);
  const Term tokens = r.range(choices.count()) / maximum(choices.dim(1), 1);
  const Term sorted =
      x.reshaped({choices.dim(0), x.dim(1)}).gathered(0, r.op("ScatterElements", {tokens, places, tokens}));
  Terms parts = r.op("Split", {sorted, shares.squeezed(0).cast(TENON_I64)}, {}, static_cast<size_t>(count));
  for (int64_t i = 0; i < count; ++i) parts[static_cast<size_t>(i)] = apply_expert(parts[static_cast<size_t>(i)], i);
  const Term all = join(parts, 0);
  return all.gathered(0, places).reshaped({choices.dims(), all.dim(1)});
}

// One expert's share of `all`, which may be absent. That of a constant is a constant, with no copy.
Term share_of(const Term& all, int64_t expert, int64_t count, const Dims& dims) {
  if (!all) return all;
  if (all.size(0) != count || sdk::element_count(all.sizes(1)) != sdk::element_count(dims))
    invalid("an input has shape ", all.sizes(), "; expected ", dims, " for each of ", count, " experts");
  Tensor part = all.value().constant;
  if (!part) return all.at(0, expert).reshaped({dims});
  part.dims = dims;
  part.data += static_cast<size_t>(expert) * part.bytes();
  return all.rewriter().constant(part);
}

// One of the three layers of a MoE or a QMoE, from 0.
class Layer {
 public:
  Layer(Rewriter& r, size_t index) : r_(r), is_quantized_(r.node().op.ends_with("QMoE")) {
    const size_t first = 2 + index * (is_quantized_ ? 3 : 2);
    weights_ = r.input(first);
    bias_ = r.input(first + (is_quantized_ ? 2 : 1));
    if (!is_quantized_) return;
    scales_ = r.input(first + 1).cast(r.input(0).dtype());
    zero_points_ = r.input(11 + index);
    const std::string own = concat("fc", index + 1, "_expert_weight_bits");
    bits_ = r.integer(r.node().has(own) ? own : "expert_weight_bits");
    if (bits_ != 2 && bits_ != 4 && bits_ != 8) unsupported("weights of ", bits_, " bits are not supported");
  }

  explicit operator bool() const { return static_cast<bool>(weights_); }

  // Older files have a weight's last two sizes the other way round, and the same elements.
  Term operator()(const Term& x, int64_t expert) const {
    const int64_t depth = x.size(1);
    if (depth < 1 || (is_quantized_ && depth * bits_ % 8 != 0)) invalid("a layer can't have ", depth, " inputs");
    const int64_t stored = is_quantized_ ? depth * bits_ / 8 : depth;
    const int64_t columns = sdk::element_count(weights_.sizes(1)) / stored;
    const Term matrix = own(weights_, expert, {columns, stored});
    const Term bias = own(bias_, expert, {columns});
    if (!is_quantized_) return r_.op("Gemm", {x, matrix, bias}, {Attribute::of_integer("transB", 1)});
    return plus(quantized_product(x, matrix, expert), bias);
  }

 private:
  Term own(const Term& all, int64_t expert, const Dims& dims) const {
    return share_of(all, expert, r_.input(2).size(0), dims);
  }

  Term quantized_product(const Term& x, const Term& codes, int64_t expert) const {
    const int64_t depth = x.size(1);
    const int64_t columns = codes.size(0);
    const auto multiply = [&](int64_t block, const Term& scales, const Term& zero_points) {
      const int64_t missing = sdk::round_up(depth, block) * bits_ / 8 - codes.size(1);
      return r_.op("com.microsoft.MatMulNBits", {x, codes.padded(1, 0, missing), scales, zero_points},
                   {Attribute::of_integer("K", depth), Attribute::of_integer("N", columns),
                    Attribute::of_integer("bits", bits_), Attribute::of_integer("block_size", block)});
    };
    const auto bytes_for = [&](int64_t count) { return sdk::ceil_div<int64_t>(count * bits_, 8); };
    if (scales_.rank() == 3 && scales_.size(2) > 1) {
      const int64_t blocks = scales_.size(2);
      const int64_t block = r_.flag("block_size") ? r_.integer("block_size") : depth / blocks;
      if (block < 1 || block > depth) invalid("block_size is ", block, ", and a layer has ", depth, " inputs");
      return multiply(block, own(scales_, expert, {columns, blocks}),
                      own(zero_points_, expert, {columns, bytes_for(blocks)}));
    }
    // A scale and a zero point for a whole column apply to its sum.
    const int64_t block = std::clamp<int64_t>(depth & -depth, 16, 128);
    if (!ones_) ones_ = r_.table(x.dtype(), {columns, sdk::ceil_div(depth, block)}, [](int64_t) { return 1.0; });
    Term sums = multiply(block, ones_, {});
    if (zero_points_) {
      const Term zeros = zero_points_.rank() == 3
                             ? unpacked(own(zero_points_, expert, {columns, 1}), bits_).at(1, 0)
                             : unpacked(own(zero_points_, expert, {bytes_for(columns)}), bits_).sliced(0, 0, columns);
      sums = sums - x.folded("ReduceSum", {1}) * (zeros - (1 << (bits_ - 1))).cast(x.dtype());
    }
    return sums * own(scales_, expert, {columns});
  }

  Rewriter& r_;
  bool is_quantized_;
  int64_t bits_ = 0;
  Term weights_;
  Term bias_;
  Term scales_;
  Term zero_points_;
  mutable Term ones_;  // shared by the experts
};

// `second` is the result of the third layer, and may be absent.
Term hidden_units(Rewriter& r, Term first, Term second) {
  const std::string_view kind = r.text("activation_type");
  if (kind.ends_with("glu") && !second) {
    const int64_t half = first.size(1) / 2;
    const bool by_turns = r.integer("swiglu_fusion") != 2;
    second = by_turns ? first.sliced(1, 1, Term::kEnd, 2) : first.sliced(1, half, Term::kEnd);
    first = by_turns ? first.sliced(1, 0, Term::kEnd, 2) : first.sliced(1, 0, half);
  }
  if (kind == "swiglu") {
    const double limit = r.node().has("swiglu_limit") ? r.real("swiglu_limit") : kInfinity;
    const Attribute alpha = Attribute::of_real("alpha", r.real("activation_alpha"));
    const Term gate = r.flag("swiglu_limit_after_activation") ? minimum(first.op("Swish", {alpha}), limit)
                                                              : minimum(first, limit).op("Swish", {alpha});
    return gate * (second.clipped(-limit, limit) + r.real("activation_beta"));
  }
  if (kind.starts_with("relu")) first = first.op("Relu");
  if (kind == "relu2") first = first * first;
  if (kind == "silu") first = first.op("Swish");
  if (kind == "gelu" || kind == "geglu") first = first.op("Gelu", {Attribute::of_text("approximate", "tanh")});
  return second ? first * second : first;
}

// Phi-3.5's: each chosen expert's Softmax among those that no earlier choice took, and that score nearly as well.
Term sparse_mixer(const Term& scores, const Term& best, const Term& choices) {
  const Term all = scores.unsqueezed({1});
  const Term own = best.unsqueezed({2});
  const Term is_taken = equal(choices.unsqueezed({2}), scores.rewriter().range(scores.dim(1)))
                            .cast(TENON_I32)
                            .with("CumSum", scores.rewriter().list({1}), {Attribute::of_integer("exclusive", 1)});
  const Term is_far = below(0.02, (own - all) / maximum(all.op("Abs"), own));
  const Term rivals = where(is_far.with("Or", below(0, is_taken)), 0, (all - own).op("Exp"));
  return 1 / rivals.folded("ReduceSum", {2}).squeezed(2);
}

Term routing_weights(Rewriter& r, const Term& scores, const Term& best, const Term& choices) {
  if (r.flag("use_sparse_mixer")) return sparse_mixer(scores, best, choices);
  const Term given = r.input(14);
  if (!given && r.flag("normalize_routing_weights")) return best.op("Softmax");
  const Term weights =
      (given ? given : scores.op("Softmax")).with("GatherElements", choices, {Attribute::of_integer("axis", 1)});
  if (!r.flag("normalize_routing_weights")) return weights;
  const Term total = weights.folded("ReduceSum", {1});
  return where(equal(total, 0), 0, weights / total);
}

}  // namespace

void grouped_mat_mul(Rewriter& r) {
  const Term weights = r.input(1).of_rank(3);
  const int64_t count = weights.size(0);
  r.result(through_experts(r.input(0).of_rank(2), r.input(2), count, [&](const Term& rows, int64_t group) {
    const Term bias = share_of(r.input(3), group, count, {weights.size(r.flag("transB") ? 1 : 2)});
    return r.op("Gemm", {rows, share_of(weights, group, count, weights.sizes(1)), bias}, r.node().attributes);
  }));
}

void mixture_of_experts(Rewriter& r) {
  const Term x = r.input(0);
  const int64_t count = r.input(2).size(0);
  const Term tokens = x.reshaped({x.count(0, -1), x.size(-1)});
  const Term scores = r.input(1).reshaped({tokens.dim(0), count});
  const Terms top = r.op("TopK", {scores, r.list({r.integer("k")})}, {}, 2);
  const std::array layers{Layer(r, 0), Layer(r, 1), Layer(r, 2)};
  const Term results = through_experts(tokens, top[1], count, [&](const Term& rows, int64_t expert) {
    return layers[1](hidden_units(r, layers[0](rows, expert), layers[2] ? layers[2](rows, expert) : Term()), expert);
  });
  const Term weights = routing_weights(r, scores, top[0], top[1]).unsqueezed({2});
  r.result((results * weights).folded("ReduceSum", {1}).reshaped({x.dims()}));
}

}  // namespace tenon::core::lowerings
