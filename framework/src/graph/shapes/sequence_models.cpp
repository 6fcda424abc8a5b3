// Shape rules of attention, the recurrent layers and the spectra.
#include <utility>

#include "graph/shapes/context.hpp"
#include "tenon/sdk/group_query_attention.hpp"

namespace tenon::core::shape_rules {
namespace {

enum Input : size_t { kQuery, kKey, kValue, kMask, kPastKey, kPastValue, kKeyCounts };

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

void expect_real_or_complex(const ShapeContext& context, int64_t parts) {
  if (parts != kUnknown && parts != 1 && parts != 2) context.reject(0, "a last axis of 1 or 2");
}

// An input with one element that is at least 1.
int64_t length_in(const ShapeContext& context, size_t input) {
  context.expect_count(input, 1);
  const int64_t length = context.sizes(input)[0];
  if (length == 0) invalid("input \"", context.node().schema->input(input).name, "\" is zero");
  return length;
}

}  // namespace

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

void as_lowered(ShapeContext& context);

void group_query_attention(ShapeContext& context) {
  namespace gqa = sdk::gqa;
  const Node& node = context.node();
  if (node.integer("sliding_window_cache") != 0 || context.has(gqa::kQueryCounts) ||
      node.output(gqa::kScores) != kNoValue)
    return as_lowered(context);
  const int64_t heads = node.integer("num_heads");
  const int64_t shared = node.integer("kv_num_heads");
  if (std::min(heads, shared) < 1 || heads > INT32_MAX || heads % shared != 0)
    invalid("there can't be ", heads, " heads of queries and ", shared, " of keys");
  if (context.has(kKey) != context.has(kValue) || context.has(gqa::kPastKey) != context.has(gqa::kPastValue))
    invalid("keys and values must be given together");
  const auto head_size = [&](size_t input, int64_t count, size_t past) {
    const int64_t whole = context.size(input, 2, 3);
    if (whole == 0 || (whole != kUnknown && whole % count != 0))
      context.reject(input, concat("a last axis that ", count, " heads can share"));
    return whole != kUnknown ? whole / count : context.size(past, 3, 4);
  };
  const int64_t batch = context.size(kQuery, 0, 3);
  const int64_t queries = context.size(kQuery, 1, 3);
  const int64_t keys = context.has(kKey) ? context.size(kKey, 1, 3) : queries;
  const int64_t size = head_size(kQuery, context.has(kKey) ? heads : heads + 2 * shared, gqa::kPastKey);
  const int64_t width = context.has(kValue) ? head_size(kValue, shared, gqa::kPastValue) : size;
  const int64_t held = context.has(gqa::kPastKey) ? context.size(gqa::kPastKey, 2, 4) : 0;
  context.expect_shape(kKey, {batch, keys, sdk::element_count(Dims{shared, size})});
  context.expect_shape(kValue, {batch, keys, kUnknown});
  context.expect_shape(gqa::kPastKey, {batch, shared, held, size});
  context.expect_shape(gqa::kPastValue, {batch, shared, held, width});
  context.expect_count(gqa::kLastPositions, batch);
  context.expect_count(gqa::kTotal, 1);
  context.expect_count(gqa::kSink, heads);
  for (const size_t norm : {gqa::kQueryNorm, gqa::kKeyNorm}) context.expect_count(norm, size);
  if (node.integer("do_rotary") != 0) {
    if (!context.has(gqa::kCosine) || !context.has(gqa::kSine)) invalid("do_rotary needs a cos_cache and a sin_cache");
    const int64_t pairs = context.size(gqa::kCosine, 1, 2);
    if (pairs == 0 || (size != kUnknown && pairs > size / 2))
      context.reject(gqa::kCosine, "1 to half a head's size of columns");
    context.expect_shape(gqa::kSine, {context.size(gqa::kCosine, 0, 2), pairs});
    const int64_t rows = context.size(gqa::kPositions, 0, 2);
    const int64_t columns = context.size(gqa::kPositions, 1, 2);
    if ((rows != 1 && !sdk::may_equal(rows, batch)) ||
        (columns != kUnknown && columns != 1 && columns < std::max(queries, keys)))
      context.reject(gqa::kPositions, "a position for each token");
  }
  const int64_t total = context.value(gqa::kTotal).has_shape() ? context.sizes(gqa::kTotal)[0] : kUnknown;
  context.expect_broadcasts_to(gqa::kBias, Dims{batch, heads, queries, total});
  const int64_t capacity = std::min(held, total) == kUnknown ? kUnknown : std::max(held, total);
  context.set(Dims{batch, queries, sdk::element_count(Dims{heads, width})});
  context.set(Dims{batch, shared, capacity, size}, 1);
  context.set(Dims{batch, shared, capacity, width}, 2);
}

void scaled_attention(ShapeContext& context) {
  enum : size_t { kScale = 4, kFirstPosition };
  const DimsView q = context.dims(kQuery, 2);
  Dims k = context.dims(kKey, 2);
  Dims v = context.dims(kValue, 2);
  if (context.node().integer("shares_heads") != 0) {
    const int64_t heads = context.size(kQuery, 1, 4);
    const int64_t shared = context.size(kKey, 1, 4);
    context.expect_shape(kValue, {kUnknown, shared, kUnknown, kUnknown});
    if (heads != kUnknown && shared != kUnknown && (shared == 0 || heads % shared != 0))
      context.reject(kKey, concat("a number of heads that divides ", heads));
    context.expect_broadcasts_to(kMask, Dims{kUnknown, heads, kUnknown, kUnknown});
    k[1] = v[1] = heads;
  }
  if (std::min(context.node().integer("left_window_size"), context.node().integer("right_window_size")) < -1)
    invalid("a window's size is below -1");
  const auto leading = [](DimsView dims) { return dims.first(dims.size() - 2); };
  if (!sdk::may_equal(q.back(), k[k.size() - 2])) context.reject(kKey, "keys for " + sdk::shape_text(q));
  Dims scores = sdk::broadcast_shape(leading(q), leading(k));
  scores.append(Dims{q[q.size() - 2], k.back()});
  if (context.has(kMask)) scores = sdk::broadcast_shape(scores, context.dims(kMask));
  if (!sdk::may_equal(scores.back(), v[v.size() - 2])) context.reject(kValue, "values for " + sdk::shape_text(k));
  context.expect_count(kScale, 1);
  if (context.has(kScale) && context.dims(kScale).size() > 1) context.reject(kScale, "at most one axis");
  Dims result = leading(scores);
  result.append(Dims{1, 1});
  context.expect_broadcasts_to(kFirstPosition, result);
  result = sdk::broadcast_shape(leading(scores), leading(v));
  result.append(Dims{scores[scores.size() - 2], v.back()});
  context.set(result);
}

void linear_attention(ShapeContext& context) {
  enum : size_t { kPast = 3, kDecay, kBeta };
  const Node& node = context.node();
  const int64_t queries = node.integer("q_num_heads");
  const int64_t keys = node.integer("kv_num_heads");
  const int64_t values = node.integer("v_num_heads");
  if (std::min(queries, keys) < 1 || values < 0 || queries % keys != 0 || values % keys != 0 ||
      (values != 0 && queries != keys))
    invalid("there can't be ", queries, " heads of queries, ", keys, " of keys and ", values, " of values");
  const std::string_view rule = node.text("update_rule");
  if (context.has(kDecay) != rule.starts_with("gated") || context.has(kBeta) != rule.ends_with("delta"))
    invalid("the rule is ", rule, "; a decay goes with the gated rules, and a beta with the delta rules");
  for (const size_t output : {1U, 2U}) {
    if (node.output(output) != kNoValue)
      context.output(output).dtype = context.value(context.has(kPast) ? size_t{kPast} : 0).dtype;
  }
  const auto share_of = [&](size_t input, int64_t count) {
    const int64_t whole = context.size(input, 2, 3);
    if (whole == 0 || (whole != kUnknown && whole % count != 0))
      context.reject(input, concat("a last axis that ", count, " heads can share"));
    return whole == kUnknown ? kUnknown : whole / count;
  };
  const int64_t heads = values != 0 ? values : keys;
  const int64_t batch = context.size(kQuery, 0, 3);
  const int64_t length = context.size(kQuery, 1, 3);
  const int64_t size = share_of(kQuery, queries);
  const int64_t width = share_of(kValue, heads);
  const auto expect_tokens = [&](size_t input, int64_t usual, int64_t otherwise) {
    context.expect_shape(input,
                         {batch, length, sdk::may_equal(context.size(input, 2, 3), otherwise) ? otherwise : usual});
  };
  context.expect_shape(kKey, {batch, length, sdk::element_count(Dims{keys, size})});
  context.expect_shape(kValue, {batch, length, kUnknown});
  context.expect_shape(kPast, {batch, heads, size, width});
  expect_tokens(kDecay, sdk::element_count(Dims{heads, size}), heads);
  expect_tokens(kBeta, heads, 1);
  context.set(Dims{batch, length, sdk::element_count(Dims{std::max(queries, heads), width})});
  context.set(Dims{batch, heads, size, width}, 1);
  context.set(Dims{batch, length, heads, size, width}, 2);
}

void recurrent(ShapeContext& context) {
  const Node& node = context.node();
  const int64_t gates = node.op == "LSTM" ? 4 : node.op == "GRU" ? 3 : 1;
  const int64_t directions = node.text("direction") == "bidirectional" ? 2 : 1;
  const size_t batch_first = node.integer("layout") != 0 ? 1 : 0;
  const int64_t steps = context.size(0, batch_first, 3);
  const int64_t batch = context.size(0, 1 - batch_first, 3);
  const int64_t hidden = node.has("hidden_size") ? node.integer("hidden_size") : context.size(2, 2, 3);
  const auto times = [&](int64_t count) { return sdk::element_count(Dims{count, hidden}); };
  const Dims state = batch_first != 0 ? Dims{batch, directions, hidden} : Dims{directions, batch, hidden};
  context.expect_shape(1, {directions, times(gates), context.size(0, 2, 3)});
  context.expect_shape(2, {directions, times(gates), hidden});
  context.expect_shape(3, {directions, times(2 * gates)});
  context.expect_shape(4, {batch});
  context.expect_shape(5, state);
  context.expect_shape(6, state);
  context.expect_shape(7, {directions, times(3)});
  context.set(batch_first != 0 ? Dims{batch, steps, directions, hidden} : Dims{steps, directions, batch, hidden});
  context.set(state, 1);
  context.set(state, 2);
}

void dft(ShapeContext& context) {
  Dims dims = context.dims(0, 2);
  context.set_rank(dims.size());
  expect_real_or_complex(context, dims.back());
  context.expect_count(2, 1);
  const size_t axis = sdk::normalize_axis(context.has(2) ? context.known(2)[0] : -2, dims.size());
  if (axis + 1 == dims.size()) invalid("the axis can't be the last, which holds the parts of a number");
  const bool is_half = context.node().integer("onesided") != 0;
  const bool makes_real = is_half && context.node().integer("inverse") != 0;
  if (dims[axis] == 0 || (dims[axis] == 1 && makes_real && !context.has(1))) context.reject(0, "a longer signal");
  if (makes_real && dims[axis] != kUnknown) dims[axis] = 2 * (dims[axis] - 1);
  if (context.has(1)) dims[axis] = length_in(context, 1);
  if (is_half && !makes_real && dims[axis] != kUnknown) dims[axis] = dims[axis] / 2 + 1;
  dims.back() = makes_real ? 1 : 2;
  context.set(dims);
}

void stft(ShapeContext& context) {
  context.set_rank(4);
  const DimsView signal = context.dims(0, 2);
  if (signal.size() != 2) expect_real_or_complex(context, context.size(0, 2, 3));
  const int64_t step = length_in(context, 1);
  const int64_t length = context.has(3) ? length_in(context, 3) : context.has(2) ? context.size(2, 0, 1) : signal[1];
  context.expect_shape(2, {length});
  const bool is_known = sdk::all_known(Dims{signal[1], length, step});
  if (is_known && signal[1] < length) context.reject(0, concat("a whole frame of ", length));
  const bool is_half = context.node().integer("onesided") != 0 && length != kUnknown;
  context.set(
      Dims{signal[0], is_known ? (signal[1] - length) / step + 1 : kUnknown, is_half ? length / 2 + 1 : length, 2});
}

}  // namespace tenon::core::shape_rules
