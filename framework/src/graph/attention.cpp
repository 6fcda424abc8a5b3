// Attention's shape rule, and its lowering to matrix products and a Softmax.
#include <limits>
#include <utility>

#include "graph/rewriter.hpp"
#include "graph/shapes/context.hpp"

namespace tenon::core {
namespace {

enum Input : size_t { kQuery, kKey, kValue, kMask, kPastKey, kPastValue, kKeyCounts };

constexpr double kHidden = -std::numeric_limits<double>::infinity();

int64_t heads_of(const Node& node, size_t input) {
  return node.integer(input == kQuery ? "q_num_heads" : "kv_num_heads");
}

// [batch, heads, length, size], with the past.
Dims split_shape(const ShapeContext& context, size_t input) {
  Dims dims = context.dims(input);
  if (dims.size() != context.dims(kQuery).size() || dims.size() < 3 || dims.size() > 4)
    context.reject(input, "rank 3 or 4, as Q has");
  if (dims.size() == 3) {
    const int64_t heads = heads_of(context.node(), input);
    if (heads < 1 || (dims[2] != kUnknown && dims[2] % heads != 0))
      context.reject(input, concat("a last axis that ", heads, " heads can share"));
    dims = {dims[0], heads, dims[1], dims[2] == kUnknown ? kUnknown : dims[2] / heads};
  }
  const size_t past = input + kPastKey - kKey;
  if (input == kQuery || !context.has(past)) return dims;
  Dims earlier = context.dims(past, 4);
  const int64_t length = std::exchange(earlier[2], kUnknown);
  if (!std::ranges::equal(earlier, dims, sdk::may_equal))
    context.reject(past, "a shape that can go before " + sdk::shape_text(dims));
  dims[2] = length == kUnknown || dims[2] == kUnknown ? kUnknown : length + dims[2];
  return dims;
}

class AttentionLowering {
 public:
  explicit AttentionLowering(Rewriter& rewriter) : r_(rewriter), node_(rewriter.node()) {}

  void lower() {
    if (!r_.is_ranked(r_.input(kQuery))) unsupported("the model doesn't tell the rank of Q");
    const ValueId q = split(kQuery);
    const ValueId k = for_each_head(q, r_.result(with_past(kKey), 1));
    const ValueId v = for_each_head(q, r_.result(with_past(kValue), 2));
    const ValueId scale = node_.has("scale") ? r_.scalar(node_.real("scale"), q) : usual_scale(q);
    ValueId scores = report(0, r_.op("MatMul", {r_.op("Mul", {q, scale}), transposed(k, {0, 1, 3, 2})}));
    scores = report(1, hide_keys(add_mask(scores)));
    if (node_.real("softcap") > 0) {
      const ValueId cap = r_.scalar(node_.real("softcap"), q);
      scores = r_.op("Mul", {r_.op("Tanh", {r_.op("Div", {scores, cap})}), cap});
    }
    scores = report(2, scores);
    // Softmax in less than the scores' precision would only lose accuracy.
    const bool widens = node_.has("softmax_precision") && node_.integer("softmax_precision") == TENON_F64;
    const ValueId weights =
        report(3, r_.cast(r_.op("Softmax", {widens ? r_.cast(scores, TENON_F64) : scores}), r_.dtype(q)));
    const ValueId y = r_.op("MatMul", {weights, r_.cast(v, r_.dtype(q))});
    if (!is_packed()) return static_cast<void>(r_.result(y));
    r_.result(reshaped(transposed(y, {0, 2, 1, 3}), {dim(y, 0), dim(y, 2), r_.op("Mul", {dim(y, 1), dim(y, 3)})}));
  }

 private:
  bool is_packed() const { return r_.rank(r_.input(kQuery)) == 3; }
  ValueId list(const Dims& values) { return r_.integers(values); }
  ValueId join(std::vector<ValueId> parts, int64_t axis = 0) {
    return r_.op("Concat", std::move(parts), {Attribute::of_integer("axis", axis)});
  }
  ValueId transposed(ValueId x, const Dims& order) {
    return r_.op("Transpose", {x}, {Attribute::of_integers("perm", order)});
  }
  ValueId reshaped(ValueId x, std::vector<ValueId> sizes) {
    return r_.op("Reshape", {x, join(std::move(sizes))}, {Attribute::of_integer("allowzero", 1)});
  }

  // A list of one size.
  ValueId dim(ValueId x, int64_t axis) { return r_.op("Gather", {r_.op("Shape", {x}), list({axis})}); }
  ValueId positions(ValueId count) { return r_.op("Range", {list({0}), count, list({1})}); }

  // These ops are all shape arithmetic, up to the last.
  ValueId usual_scale(ValueId q) {
    const ValueId size = r_.cast(dim(q, 3), TENON_F64);
    return r_.cast(r_.op("Div", {r_.scalar(1, size), r_.op("Sqrt", {size})}), r_.dtype(q));
  }

  ValueId report(int64_t mode, ValueId scores) {
    return node_.integer("qk_matmul_output_mode") == mode ? r_.result(scores, 3) : scores;
  }

  ValueId split(size_t input) {
    const ValueId x = r_.input(input);
    if (!is_packed()) return x;
    const ValueId heads = list({heads_of(node_, input)});
    return transposed(reshaped(x, {dim(x, 0), dim(x, 1), heads, r_.op("Div", {dim(x, 2), heads})}), {0, 2, 1, 3});
  }

  ValueId with_past(size_t input) {
    const ValueId past = r_.input(input + kPastKey - kKey);
    return past == kNoValue ? split(input) : join({past, split(input)}, 2);
  }

  // Repeats each head of keys or values for the queries that share it.
  ValueId for_each_head(ValueId q, ValueId x) {
    const ValueId repeats = r_.op("Div", {dim(q, 1), dim(x, 1)});
    if (const Tensor& known = r_.constant_of(repeats); known && sdk::load<int64_t>(known.data, 0) == 1) return x;
    const ValueId spread = r_.op("Expand", {r_.op("Unsqueeze", {x, list({2})}), join({repeats, list({1, 1})})});
    return reshaped(spread, {dim(x, 0), dim(q, 1), dim(x, 2), dim(x, 3)});
  }

  ValueId add_mask(ValueId scores) {
    ValueId mask = r_.input(kMask);
    if (mask == kNoValue) return scores;
    const ValueId hidden = r_.scalar(kHidden, scores);
    mask = r_.dtype(mask) == TENON_BOOL ? r_.op("Where", {mask, r_.scalar(0, scores), hidden})
                                        : r_.cast(mask, r_.dtype(scores));
    const ValueId missing = r_.op("Sub", {dim(scores, 3), dim(mask, -1)});
    return r_.op("Add", {scores, r_.op("Pad", {mask, join({list({0}), missing}), hidden, list({-1})})});
  }

  ValueId hide_keys(ValueId scores) {
    const auto keep_below = [&](ValueId ends) {
      scores = r_.op("Where", {r_.op("Less", {positions(dim(scores, 3)), ends}), scores, r_.scalar(kHidden, scores)});
    };
    if (node_.integer("is_causal") != 0) {
      const ValueId first_end =
          r_.input(kPastKey) == kNoValue ? list({1}) : r_.op("Add", {dim(r_.input(kPastKey), 2), list({1})});
      keep_below(r_.op("Unsqueeze", {r_.op("Add", {positions(dim(scores, 2)), first_end}), list({1})}));
    }
    if (r_.input(kKeyCounts) != kNoValue) keep_below(r_.op("Reshape", {r_.input(kKeyCounts), list({-1, 1, 1, 1})}));
    return scores;
  }

  Rewriter& r_;
  const Node& node_;
};

}  // namespace

namespace shape_rules {

void attention(ShapeContext& context) {
  const Dims q = split_shape(context, kQuery);
  const Dims k = split_shape(context, kKey);
  const Dims v = split_shape(context, kValue);
  const bool heads_divide = q[1] == kUnknown || k[1] == kUnknown || (k[1] > 0 && q[1] % k[1] == 0);
  if (!sdk::may_equal(q[0], k[0]) || !sdk::may_equal(q[3], k[3]) || !heads_divide)
    context.reject(kKey, "keys for " + sdk::shape_text(q));
  if (!std::ranges::equal(DimsView(k).first(3), DimsView(v).first(3), sdk::may_equal))
    context.reject(kValue, "values for " + sdk::shape_text(k));
  const int64_t mode = context.node().integer("qk_matmul_output_mode");
  if (mode < 0 || mode > 3) invalid("qk_matmul_output_mode is ", mode, "; expected 0 to 3");
  context.expect_broadcasts_to(kMask, Dims{q[0], q[1], q[2], kUnknown});
  context.expect_count(kKeyCounts, q[0]);
  context.set(context.dims(kQuery).size() == 4 ? Dims{q[0], q[1], q[2], v[3]}
                                               : Dims{q[0], q[2], sdk::element_count(Dims{q[1], v[3]})});
  context.set(k, 1);
  context.set(v, 2);
  context.set(Dims{q[0], q[1], q[2], k[2]}, 3);
}

}  // namespace shape_rules

namespace lowerings {

void attention(Rewriter& r) { AttentionLowering(r).lower(); }

}  // namespace lowerings

}  // namespace tenon::core
