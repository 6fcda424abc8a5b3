#include "formats/onnx_aliases.hpp"

#include "base/text.hpp"

namespace tenon::core {
namespace {

double real_or(const Rewriter& r, const char* name, double usual) { return r.node().has(name) ? r.real(name) : usual; }

Attributes attributes_but(const Rewriter& r, std::initializer_list<std::string_view> names) {
  Attributes rest = r.node().attributes;
  std::erase_if(rest, [&](const Attribute& each) { return std::ranges::count(names, each.name) != 0; });
  return rest;
}

void cast_like(Rewriter& r) {
  Attributes attributes = r.node().attributes;
  attributes.push_back(Attribute::of_integer("to", r.input(1).dtype()));
  r.result(r.input(0).op("Cast", attributes));
}

// ---- The experimental ops, which ONNX dropped in opset 10

void affine(Rewriter& r) { r.result(r.input(0) * real_or(r, "alpha", 1) + real_or(r, "beta", 0)); }

void scale(Rewriter& r) { r.result(r.input(0) * real_or(r, "scale", 1)); }

void scaled_curve(Rewriter& r) {
  r.result((r.input(0) * r.real("beta")).op(r.node().op == "ScaledTanh" ? "Tanh" : "Softplus") * r.real("alpha"));
}

void image_scaler(Rewriter& r) {
  const std::span<const float> bias = r.node().reals("bias");
  const Term y = r.input(0).of_rank(4) * real_or(r, "scale", 1);
  const auto entry = [&](int64_t i) { return bias[static_cast<size_t>(i)]; };
  r.result(bias.empty() ? y : y + r.table(y.dtype(), {std::ssize(bias), 1, 1}, entry));
}

// The border is left, top, right and bottom. A `scale` is the height and the width that remain.
void crop(Rewriter& r) {
  const Dims border = r.node().integers("border");
  const Dims kept = r.node().integers("scale");
  if (border.size() != 4 || std::ranges::min(border) < 0 || (!kept.empty() && kept.size() != 2))
    invalid("expected a border of 4 sizes and perhaps a scale of 2, got ", border, " and ", kept);
  const Term x = r.input(0).of_rank(4);
  const Term starts = r.list({border[1], border[0]});
  const Term sizes = kept.empty() ? x.dims(2) - starts - r.list({border[3], border[2]}) : r.list({kept});
  r.result(r.op("Slice", {x, starts, starts + sizes, r.list({2, 3})}).reshaped({x.dims(0, 2), sizes}));
}

// ---- ONNX Runtime's

void expand_dims(Rewriter& r) { r.result(r.input(0).with("Unsqueeze", r.input(1).cast(TENON_I64).reshaped({1}))); }

void range(Rewriter& r) {
  r.result(r.op("Range", {r.input(0), r.input(1), r.input(2) ? r.input(2) : r.input(0).scalar(1)}));
}

void pad(Rewriter& r) {
  r.result(r.op("Pad", {r.input(0), r.input(1).reshaped({-1}), r.input(2)}, r.node().attributes));
}

void distances(Rewriter& r) {
  const std::string_view metric = r.node().has("metric") ? r.text("metric") : "sqeuclidean";
  if (metric != "sqeuclidean" && metric != "euclidean") unsupported("the metric ", quote(metric), " is not supported");
  const Term differences = r.input(0).of_rank(2).unsqueezed({1}) - r.input(1).of_rank(2);
  r.result(differences.folded(metric == "euclidean" ? "ReduceL2" : "ReduceSumSquare", {2}).squeezed(2));
}

void mat_mul_of_shorts(Rewriter& r) {
  const tenon_dtype dtype = r.input(0).dtype() == TENON_U16 && r.input(1).dtype() == TENON_U16 ? TENON_U32 : TENON_I32;
  r.result(product(r.input(0).cast(dtype), r.input(1).cast(dtype)));
}

void channels_last_max_pool(Rewriter& r) {
  const int64_t rank = std::ssize(r.node().integers("kernel_shape")) + 2;
  Dims order = counting(-1, rank - 1);
  order[0] = 0;
  order[1] = rank - 1;
  r.result(r.input(0).transposed(order).op("MaxPool", r.node().attributes).moved(1, -1));
}

void quantized_conv(Rewriter& r) {
  Terms inputs = r.inputs();
  if (r.flag("channels_last")) inputs[0] = inputs[0].moved(-1, 1);
  const Term y = r.op("QLinearConv", inputs, attributes_but(r, {"channels_last"}));
  r.result(r.flag("channels_last") ? y.moved(1, -1) : y);
}

// The tables and the normalisation's weights have their scales 6 inputs on, and their zero points 11.
void quantized_embeddings(Rewriter& r) {
  Terms inputs = r.inputs();
  inputs.resize(8);
  for (size_t i = 2; i <= 6; ++i) {
    if (inputs[i]) inputs[i] = r.op("DequantizeLinear", {inputs[i], r.input(i + 6), r.input(i + 11)});
  }
  const Terms results = r.op("com.microsoft.EmbedLayerNormalization", inputs, r.node().attributes, 2);
  for (size_t i = 0; i < results.size(); ++i) r.result(results[i], i);
}

void decoder_attention(Rewriter& r) {
  enum Input : size_t { kMask = 3, kScoreBias, kPastKey, kPastValue, kFilled, kBeams = 9, kBias };
  Terms parts{r.input(0), r.input(1), r.input(2)};
  if (!parts[1]) parts = r.op("Split", {parts[0]}, {Attribute::of_integer("axis", 2)}, 3);
  parts.insert(parts.end(),
               {r.input(kBias), r.input(kMask), r.input(kScoreBias), r.input(kPastKey), r.input(kPastValue),
                r.flag("past_present_share_buffer") ? r.input(kFilled) : Term(), r.input(kBeams)});
  const Terms results =
      r.op("com.microsoft.MultiHeadAttention", parts, attributes_but(r, {"output_qk", "past_present_share_buffer"}), 4);
  for (size_t i = 0; i < results.size(); ++i) r.result(results[i], i);
}

void gated_add(Rewriter& r) {
  r.result(r.input(0) + r.input(1) * (r.input(3) ? product(r.input(2), r.input(3)).op("Sigmoid") : r.input(2)));
}

constexpr auto kOtherNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"DynamicSlice", "Slice"},
    {"Expm1", "tenon.Expm1"},
    {"Log1p", "tenon.Log1p"},
    {"Scatter", "ScatterElements"},
    {"com.microsoft.DequantizeLinear", "DequantizeLinear"},
    {"com.microsoft.GatherND", "GatherND"},
    {"com.microsoft.GridSample", "GridSample"},
    {"com.microsoft.QuantizeLinear", "QuantizeLinear"},
    {"com.microsoft.TransposeMatMul", "com.microsoft.FusedMatMul"},
    {"com.microsoft.Trilu", "Trilu"},
});

constexpr auto kSpellings = std::to_array<std::pair<std::string_view, Spelling>>({
    {"Affine", affine},
    {"CastLike", cast_like},
    {"Crop", crop},
    {"ImageScaler", image_scaler},
    {"ParametricSoftplus", scaled_curve},
    {"Scale", scale},
    {"ScaledTanh", scaled_curve},
    {"com.microsoft.CDist", distances},
    {"com.microsoft.DecoderMaskedMultiHeadAttention", decoder_attention},
    {"com.microsoft.ExpandDims", expand_dims},
    {"com.microsoft.GatedAdd", gated_add},
    {"com.microsoft.MatMulInteger16", mat_mul_of_shorts},
    {"com.microsoft.NhwcMaxPool", channels_last_max_pool},
    {"com.microsoft.Pad", pad},
    {"com.microsoft.QEmbedLayerNormalization", quantized_embeddings},
    {"com.microsoft.QLinearConv", quantized_conv},
    {"com.microsoft.Range", range},
});

}  // namespace

std::string_view defined_name(std::string_view op) {
  const auto* found = std::ranges::find_if(kOtherNames, [&](const auto& each) { return each.first == op; });
  return found != kOtherNames.end() ? found->second : op;
}

Spelling spelling_of(std::string_view op) {
  const auto* found = std::ranges::find_if(kSpellings, [&](const auto& each) { return each.first == op; });
  return found != kSpellings.end() ? found->second : nullptr;
}

}  // namespace tenon::core
