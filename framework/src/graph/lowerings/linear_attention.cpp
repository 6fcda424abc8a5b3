// The layers of language models that carry a state from token to token.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

enum Input : size_t { kQuery, kKey, kValue, kPast, kDecay, kBeta };

constexpr int64_t kMostSteps = 4096;
constexpr int64_t kLongestWindow = 8;

// `x` is [batch, length, heads * size]. Each head is repeated until there are `wanted`, and they come apart.
Term with_heads(const Term& x, const Term& size, int64_t wanted) {
  const Term heads = x.dim(2) / maximum(size, 1);
  const Term apart = x.of_rank(3).reshaped({x.dims(0, 2), heads, size});
  if (heads.value().constant && heads.integer() == wanted) return apart;
  return apart.gathered(2, x.rewriter().range(wanted) * heads / real_of(wanted));
}

// Joins all the axes after the batch and the length. `x` may be absent.
Term flat(const Term& x) { return x ? x.reshaped({x.dims(0, 2), x.count(2)}) : x; }

int64_t state_window(const Rewriter& r) {
  const int64_t window = r.node().has("state_window") ? r.integer("state_window") : 0;
  if (window < 0 || window > kLongestWindow) invalid("state_window is ", window, "; expected 0 to ", kLongestWindow);
  return window;
}

// Of a state that may have a window, and may be absent.
Term latest_of(const Term& state, int64_t window) { return state && window > 0 ? state.at(0, window - 1) : state; }

Term delta_net_decay(Rewriter& r, const Term& raw, const Term& a_log, const Term& bias) {
  const std::string_view activation = r.text("gate_activation");
  if (!raw || activation == "none") return raw;
  // The decay is [batch, length, heads, 1 or size].
  const Term heads = a_log.dim(0);
  const Term shifted = flat(raw).reshaped({raw.dims(0, 2), heads, raw.count(2) / heads}) + bias.reshaped({heads, -1});
  const Term rate = a_log.op("Exp").unsqueezed({1});
  if (activation == "softplus" || activation == "qwen") return -rate * shifted.op("Softplus");
  return (rate * shifted).op("Sigmoid") * r.real("gate_lower_bound");
}

}  // namespace

// The steps are written out one after another.
void linear_attention(Rewriter& r) {
  const int64_t steps = r.input(kQuery).size(1);
  if (steps > kMostSteps) unsupported("there are more than ", kMostSteps, " steps");
  const int64_t heads = r.flag("v_num_heads") ? r.integer("v_num_heads") : r.integer("kv_num_heads");
  const int64_t readers = std::max(r.integer("q_num_heads"), heads);
  const Term batch = r.input(kQuery).dim(0);
  const Term size = r.input(kKey).dim(2) / real_of(r.integer("kv_num_heads"));
  const Term width = r.input(kValue).dim(2) / real_of(heads);
  const Term scale =
      r.real("scale") != 0 ? r.input(kQuery).scalar(r.real("scale")) : 1 / size.cast(TENON_F32).op("Sqrt");
  const Term q =
      (with_heads(r.input(kQuery), size, readers) * scale).reshaped({batch, steps, heads, readers / heads, size});
  const Term k = with_heads(r.input(kKey), size, heads).unsqueezed({4});
  const Term v = with_heads(r.input(kValue), width, heads).unsqueezed({3});
  const Term logs = r.input(kDecay);
  const Term decay = logs ? logs.op("Exp").reshaped({batch, steps, heads, logs.dim(2) / real_of(heads), 1}) : logs;
  const Term beta = r.input(kBeta) ? r.input(kBeta).unsqueezed({3, 4}) : Term();
  Term state = r.input(kPast) ? r.input(kPast) : r.filled({batch, heads, size, width}, TENON_F32, 0);
  Terms outputs;
  Terms states;
  for (int64_t t = 0; t < steps; ++t) {
    if (decay) state = state * decay.at(1, t);
    Term update = v.at(1, t);
    if (beta) update = beta.at(1, t) * (update - (k.at(1, t) * state).folded("ReduceSum", {2}));
    states.push_back(state = state + k.at(1, t) * update);
    outputs.push_back(product(q.at(1, t), state));
  }
  r.result(steps > 0 ? flat(stack(outputs, 1)) : r.filled({batch, 0, width * real_of(readers)}, TENON_F32, 0));
  r.result(state, 1);
  r.result(steps > 0 ? stack(states, 1) : state.unsqueezed({1}).sliced(1, 0, 0), 2);
}

void windowed_linear_attention(Rewriter& r) {
  const int64_t heads = r.integer("kv_num_heads");
  const int64_t readers = std::max(r.integer("q_num_heads"), heads);
  const int64_t window = state_window(r);
  const bool is_gated = r.text("update_rule").starts_with("gated");
  const Term size = r.input(kQuery).dim(2) / real_of(r.integer("q_num_heads"));
  const Terms whole{flat(with_heads(r.input(kQuery), size, readers)),
                    flat(with_heads(r.input(kKey), size, heads)),
                    r.input(kValue),
                    latest_of(r.input(kPast), window),
                    is_gated ? r.input(kDecay) : Term(),
                    r.text("update_rule").ends_with("delta") ? r.input(kBeta) : Term()};
  Attributes attributes = r.attributes_for("LinearAttention");
  std::ranges::find(attributes, "q_num_heads", &Attribute::name)->integers = {readers};
  if (window == 0) {
    const Terms results = r.op("LinearAttention", whole, attributes, 2);
    r.result(results[0]);
    return static_cast<void>(r.result(results[1], 1));
  }
  // Only the last tokens' states are kept, so those go through a node of their own.
  const Term length = r.input(kQuery).dim(1);
  const Term cut = maximum(length - real_of(window), 0);
  const auto run = [&](const Size& start, const Size& end, const Term& state) {
    Terms inputs;
    for (const Term& x : whole) inputs.push_back(inputs.size() == kPast ? state : x ? x.sliced(1, start, end) : x);
    return r.op("LinearAttention", inputs, attributes, 3);
  };
  const Terms early = run(0, cut, whole[kPast]);
  const Terms late = run(cut, length, early[1]);
  r.result(join({early[0], late[0]}, 1));
  r.result(late[2].moved(1, 0).padded(0, cut + real_of(window) - length, 0), 1);
}

void gated_delta_net(Rewriter& r) {
  enum Own : size_t { kSequenceStarts = 3, kOwnDecay, kOwnBeta, kInitial, kLogRate, kTimeBias };
  if (r.input(kSequenceStarts) || !r.input(kKey)) unsupported("packed sequences and a packed QKV are not supported");
  const Term initial = r.input(kInitial);
  // Without axes of their own, the batch and the length share the first.
  const auto batched = [&](const Term& x) {
    if (!x || r.input(kQuery).rank() == 4) return x.cast(TENON_F32);
    return x.cast(TENON_F32).reshaped({initial.dim(0), x.dim(0) / maximum(initial.dim(0), 1), x.dims(1)});
  };
  const auto head_vectors = [&](Input input) {
    const Term x = batched(r.input(input));
    return flat(r.flag("qk_l2_norm") ? x / (x.folded("ReduceSumSquare", {-1}) + 1e-12).op("Sqrt") : x);
  };
  const bool is_gated = r.text("update_rule").starts_with("gated");
  const Term decay = is_gated ? batched(r.input(kOwnDecay)) : Term();
  Term beta = r.text("update_rule").ends_with("delta") ? batched(r.input(kOwnBeta)) : Term();
  if (beta && r.text("beta_activation") == "sigmoid") beta = beta.op("Sigmoid");
  Attributes attributes = r.attributes_for("LinearAttention");
  for (const auto& [name, input] : {std::pair("q_num_heads", kQuery), {"kv_num_heads", kKey}, {"v_num_heads", kValue}})
    attributes.push_back(Attribute::of_integer(name, r.input(input).size(-2)));
  const Terms results = r.op("LinearAttention",
                             {head_vectors(kQuery), head_vectors(kKey), flat(batched(r.input(kValue))),
                              initial ? initial.transposed({0, 1, 3, 2}) : initial,
                              flat(delta_net_decay(r, decay, r.input(kLogRate), r.input(kTimeBias))), beta},
                             attributes, 2);
  r.result(results[0].reshaped({r.input(kValue).dims()}));
  r.result(results[1].transposed({0, 1, 3, 2}), 1);
}

void linear_attention_gate(Rewriter& r) {
  r.result((r.input(0).cast(TENON_F32) + r.input(1)).op("Softplus") * r.input(2));
  if (r.wants(1)) r.result(r.input(3).op("Sigmoid"), 1);
}

void gated_rms_norm(Rewriter& r) {
  const Term x = r.input(0);
  const Term size = r.input(1).of_rank(1).dim(0);
  const Term normal = x.reshaped({x.count() / size, size})
                          .with("RMSNormalization", r.input(1), {Attribute::of_real("epsilon", r.real("epsilon"))});
  r.result(normal.reshaped({x.dims()}) * r.input(2).op(r.text("activation") == "sigmoid" ? "Sigmoid" : "Swish"));
}

void causal_conv(Rewriter& r) {
  const bool is_last = r.flag("channels_last");
  const int64_t window = state_window(r);
  const Term weight = r.input(1).of_rank(3);
  const auto channels_second = [&](const Term& x) { return is_last ? flat(x).transposed({0, 2, 1}) : x.of_rank(3); };
  const auto as_given = [&](const Term& y) {
    return is_last ? y.moved(-1, -2).reshaped({y.dims(0, -2), y.dim(-1), r.input(0).dims(2)}) : y;
  };
  const Term x = channels_second(r.input(0));
  const Term length = x.dim(2);
  const Term reach = (weight.dim(2) - 1) * real_of(r.integer("dilation"));
  const Term past = latest_of(r.input(3), window);
  const Term all = past ? join({channels_second(past).reshaped({x.dims(0, 2), reach}), x}, 2) : x.padded(2, reach, 0);
  // With no new position, the filter needs one more to fit.
  const Term y = r.op("Conv", {all.padded(2, 0, maximum(1 - length, 0)), weight, r.input(2)},
                      {Attribute::of_integer("group", weight.size(0)),
                       Attribute::of_integers("dilations", Dims{r.integer("dilation")})})
                     .sliced(2, 0, length);
  r.result(as_given(r.text("activation") == "none" ? y : y.op("Swish")));
  if (window == 0) return static_cast<void>(r.result(as_given(all.sliced(2, length, length + reach)), 1));
  const Term ends = (r.range(window) + length - real_of(window - 1)).unsqueezed({1});
  r.result(as_given(where(below(0, ends), all.gathered(2, maximum(ends, 0) + r.range(reach)), 0).moved(2, 0)), 1);
}

}  // namespace tenon::core::lowerings
