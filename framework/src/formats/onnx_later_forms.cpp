#include "formats/onnx_later_forms.hpp"

#include <optional>

#include "graph/lowerings/parts.hpp"

namespace tenon::core {
namespace {

// An attribute that the definition lacks, with a value at which it changes nothing.
struct IdleAttribute {
  std::string_view op;
  std::string_view name;
  std::optional<int64_t> value;  // any, if absent
};

constexpr auto kIdleAttributes = std::to_array<IdleAttribute>({
    {"Range", "stash_type", {}},
    {"com.microsoft.Attention", "rotary_embedding_dim", {}},
    {"com.microsoft.CausalConvWithState", "input_channel_offset", 0},
    {"com.microsoft.CausalConvWithState", "input_channels", 0},
    {"com.microsoft.CausalConvWithState", "ndim", 1},
    {"com.microsoft.CausalConvWithState", "state_channels_last", -1},
    {"com.microsoft.CausalConvWithState", "state_length", 0},
    {"com.microsoft.CausalConvWithState", "state_update_capacity", 0},
    {"com.microsoft.GatedDeltaNet", "state_update_capacity", 0},
    {"com.microsoft.MatMulNBits", "weight_prepacked", 0},
    {"com.microsoft.QMoE", "weights_prepacked", -1},
    {"com.microsoft.QMoE", "weights_prepacked", 0},
});

bool says(const Node& node, std::string_view attribute, std::string_view text) {
  return node.has(attribute) && node.text(attribute) == text;
}

// Before opset 29, A is a matrix.
void gemm_of_any_rank(Rewriter& r) {
  const Term given = r.input(0);
  const Term a = r.flag("transA") && given.rank() > 1 ? given.moved(-1, -2) : given;
  Attributes attributes = r.node().attributes;
  std::erase_if(attributes, [](const Attribute& each) { return each.name == "transA"; });
  const Term rows = a.reshaped({a.count(0, -1), a.dims(-1)});
  const Term shape = r.list({a.dims(0, -1), r.input(1).dim(r.flag("transB") ? 0 : 1)});
  Term c = r.input(2);
  if (c && !(c.value().ranked && c.rank() < 2))
    c = c.expanded({shape}).reshaped({rows.dim(0), shape.sliced(0, -1, Term::kEnd)});
  r.result(r.op("Gemm", {rows, r.input(1), c}, attributes).reshaped({shape}));
}

// Flipping a negative number's bits before and after a shift to the right fills it with ones.
void signed_shift(Rewriter& r) {
  const Term x = r.input(0);
  const tenon_dtype bits = std::ranges::find_if(sdk::kDtypes, [&](const sdk::DtypeInfo& each) {
                             return each.kind == sdk::DtypeKind::kUnsigned && each.size == sdk::dtype_size(x.dtype());
                           })->dtype;
  const Term signs = says(r.node(), "direction", "RIGHT") ? -below(x, 0).cast(x.dtype()) : Term();
  const auto flipped = [&](const Term& y) { return signs ? y.with("BitwiseXor", signs) : y; };
  r.result(flipped(flipped(x).cast(bits).with("BitShift", r.input(1).cast(bits), r.node().attributes).cast(x.dtype())));
}

// The data's own element counts as one of those for its place. Integers round down.
void scatter_mean(Rewriter& r) {
  Attributes attributes = r.node().attributes;
  std::ranges::find(attributes, "reduction", &Attribute::name)->text = "add";
  const tenon_dtype given = r.input(0).dtype();
  const tenon_dtype dtype = sdk::is_integer(given) && given != TENON_U64 ? TENON_I64 : given;
  const auto added = [&](const Term& data, const Term& updates) {
    return r.op(r.node().op, {data, r.input(1).cast(TENON_I64), updates}, attributes);
  };
  const Term sums = added(r.input(0).cast(dtype), r.input(2).cast(dtype));
  const Term counts = added(r.filled({sums.dims()}, dtype, 1), r.filled({r.input(2).dims()}, dtype, 1));
  r.result(((sdk::is_float(dtype) ? sums : sums - sums.with("Mod", counts)) / counts).cast(given));
}

void with_inputs_cast(Rewriter& r, tenon_dtype from, tenon_dtype to, size_t first, size_t end) {
  Terms inputs = r.inputs();
  for (size_t i = first; i < std::min(end, inputs.size()); ++i) inputs[i] = inputs[i].cast(to);
  r.result(r.op(r.node().op, inputs, r.node().attributes).cast(from));
}

// The cache is decoded before the attention and encoded after it, which gives its earlier entries back as they were.
// Two entries of 4 bits share a byte, each 8 above its value.
void attention_with_quantized_cache(Rewriter& r) {
  enum Input : size_t { kPastKey = 3, kKeyScale = 12 };
  const tenon_dtype stored = r.input(kPastKey).dtype();
  const bool is_halved = r.node().has("kv_cache_bit_width") && r.integer("kv_cache_bit_width") == 4;
  if (stored != (is_halved ? TENON_U8 : sdk::is_float(stored) ? TENON_F8E4M3FN : TENON_I8))
    unsupported("a cache of ", sdk::dtype_name(stored), " is not supported at this kv_cache_bit_width");
  const auto scale = [&](size_t i) {
    const Term given = r.input(kKeyScale + i);
    return given.reshaped({minimum(given.count(), r.input(kPastKey).dim(1)), 1, -1});
  };
  Terms inputs = r.inputs();
  inputs.resize(std::max<size_t>(inputs.size(), kKeyScale + 2));
  for (const size_t i : {0U, 1U}) {
    const Term past = inputs[kPastKey + i];
    const Term units = is_halved ? lowerings::unpacked(past, 4) - 8 : past.cast(TENON_F32);
    inputs[kPastKey + i] = (units * scale(i)).cast(r.input(0).dtype());
    inputs[kKeyScale + i] = {};
  }
  const Terms results = r.op(r.node().op, inputs, r.attributes_for(r.node().op), r.wants(3) ? 4 : 3);
  r.result(results[0]);
  r.result(results.back(), 3);
  for (const size_t i : {0U, 1U}) {
    const Term units = results[1 + i].cast(TENON_F32) / scale(i);
    const Term codes =
        is_halved ? (units.op("Round").clipped(-8, 7) + 8).cast(stored) : lowerings::quantized(units, {}, stored);
    r.result(is_halved ? codes.sliced(3, 0, Term::kEnd, 2) + codes.sliced(3, 1, Term::kEnd, 2) * 16 : codes, 1 + i);
  }
}

}  // namespace

void adjust_later_form(Graph& graph, Node& node, int64_t opset) {
  for (const IdleAttribute& idle : kIdleAttributes) {
    if (node.op == idle.op && node.has(idle.name) && (!idle.value || node.integer(idle.name) == idle.value))
      node.erase(idle.name);
  }
  if (node.op == "HammingWindow" && opset >= 29) {
    for (const auto& [name, usual] : {std::pair("alpha", 0.54F), {"beta", 0.46F}}) {
      if (!node.has(name)) node.attributes.push_back(Attribute::of_real(name, usual));
    }
  }
  if (node.op == "com.microsoft.QMoE" && says(node, "quant_type", "int")) node.erase("quant_type");
  if (node.op != "com.microsoft.GroupQueryAttention") return;
  for (const char* name : {"k_quant_type", "v_quant_type"}) {
    if (says(node, name, "NONE")) node.erase(name);
  }
  if (!node.has("k_quant_type")) node.erase("kv_cache_bit_width");
  // The present key and value have become optional.
  node.outputs.resize(std::max<size_t>(node.outputs.size(), 3), kNoValue);
  for (const size_t i : {1U, 2U}) node.outputs[i] = node.outputs[i] != kNoValue ? node.outputs[i] : graph.add_value("");
}

bool spell_out_later_form(Rewriter& r, int64_t opset) {
  const Node& node = r.node();
  const Value first = r.input(0).value().outline();
  if (node.op == "Gemm" && opset >= 29 && (first.ranked ? first.dims.size() != 2 : !r.flag("transA"))) {
    gemm_of_any_rank(r);
  } else if (node.op == "BitShift" && sdk::is_signed(first.dtype) && !sdk::is_small(first.dtype)) {
    signed_shift(r);
  } else if (node.op.starts_with("Scatter") && says(node, "reduction", "mean")) {
    scatter_mean(r);
  } else if ((node.op == "GatherND" || node.op == "ScatterND") && r.input(1).dtype() == TENON_I32) {
    with_inputs_cast(r, first.dtype, TENON_I64, 1, 2);
  } else if (node.op == "Range" && sdk::is_half(first.dtype)) {
    with_inputs_cast(r, first.dtype, TENON_F32, 0, 3);
  } else if (node.op == "com.microsoft.GroupQueryAttention" && node.has("k_quant_type") && node.has("v_quant_type")) {
    attention_with_quantized_cache(r);
  } else {
    return false;
  }
  return true;
}

}  // namespace tenon::core
