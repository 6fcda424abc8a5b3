// ONNX Runtime's quantised ops.
#include "graph/compact_weights.hpp"
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Of the three inputs from `first` on: a tensor, its scale and its zero point.
Term dequantized_input(Rewriter& r, size_t first) {
  return centred(r.input(first), r.input(first + 2)) * r.input(first + 1);
}

constexpr std::array<float, 16> kFp4{0,     1.0F / 192,  2.0F / 3,  1,  1.0F / 3,  0.5F,  1.0F / 6,  0.25F,
                                     -0.0F, -1.0F / 192, -2.0F / 3, -1, -1.0F / 3, -0.5F, -1.0F / 6, -0.25F};
constexpr std::array<float, 16> kNf4{
    -1,          -0.69619280F, -0.52507305F, -0.39491749F, -0.28444138F, -0.18477343F, -0.09105004F, 0,
    0.07958030F, 0.16093020F,  0.24611230F,  0.33791524F,  0.44070983F,  0.56261700F,  0.72295684F,  1};

}  // namespace

std::span<const float> bnb4_codebook(int64_t quant_type) { return quant_type == 0 ? kFp4 : kNf4; }

void mat_mul_integer_to_float(Rewriter& r) {
  const Term sums = r.op("MatMulInteger", {r.input(0), r.input(1), r.input(4), r.input(5)});
  r.result(plus(sums.cast(r.input(2).dtype()) * (r.input(2) * r.input(3)), r.input(6)));
}

void dynamic_quantize_mat_mul(Rewriter& r) {
  const Terms a = r.op("DynamicQuantizeLinear", {r.input(0).cast(TENON_F32)}, {}, 3);
  r.result(r.op("com.microsoft.MatMulIntegerToFloat",
                {a[0], r.input(1), a[1].cast(r.input(2).dtype()), r.input(2), a[2], r.input(3), r.input(4)}));
}

void mat_mul_n_bits(Rewriter& r) {
  const int64_t columns = r.integer("N");
  const int64_t bits = r.integer("bits");
  const auto is_fixed = [&](size_t input) { return !r.input(input) || r.input(input).value().constant; };
  const bool has_floats = r.input(0).dtype() == TENON_F32 &&
                          (!r.input(3) || r.input(3).dtype() == TENON_U8 || r.input(3).dtype() == TENON_F32);
  if (has_floats && 8 % bits == 0 && !r.input(4) && std::ranges::all_of(std::array<size_t, 4>{1, 2, 3, 6}, is_fixed)) {
    const Term weights = r.widened(widened_codes(r.node(), r.graph().values));
    return static_cast<void>(r.result(plus(product(r.input(0), weights), r.input(5))));
  }
  const auto by_column = [&](const Term& x) { return x.reshaped({columns, -1}); };
  const Term block_of_row = r.input(4) ? r.input(4) : r.range(r.integer("K")) / real_of(r.integer("block_size"));
  const Term codes = unpacked(by_column(r.input(1)), bits).sliced(1, 0, r.integer("K"));
  Term zeros = codes.scalar(1 << (bits - 1));
  if (const Term given = r.input(3))
    zeros = (given.dtype() == TENON_U8 ? unpacked(by_column(given), bits) : by_column(given).cast(TENON_F32))
                .gathered(1, block_of_row);
  const Term units = r.input(6) ? r.input(6).gathered(0, codes.cast(TENON_I32)) : codes - zeros;
  const Term weights = units.cast(r.input(2).dtype()) * by_column(r.input(2)).gathered(1, block_of_row);
  r.result(plus(product(r.input(0), weights.moved(0, 1)), r.input(5)));
}

void mat_mul_bnb4(Rewriter& r) {
  const Dims shape{r.integer("N"), r.integer("K")};
  const int64_t block = r.integer("block_size");
  const int64_t kind = r.integer("quant_type");
  if (!sdk::all_known(shape) || block < 1 || block > INT32_MAX) invalid("N, K or block_size is out of range");
  if (kind != 0 && kind != 1) invalid("quant_type is ", kind, "; expected 0 or 1");
  const int64_t count = sdk::element_count(shape);
  const int64_t blocks = sdk::ceil_div(count, block);
  const Term bytes = r.input(1).reshaped({sdk::ceil_div<int64_t>(count, 2)});
  const Term codes = bit_fields(bytes, 4).sliced(1, 1, INT64_MIN, -1).reshaped({-1});
  const Term units = looked_up(codes.padded(0, 0, real_of(blocks * block) - codes.dim(0)), bnb4_codebook(kind));
  const Term weights = (units.cast(r.input(2).dtype()).reshaped({blocks, block}) * r.input(2).reshaped({blocks, 1}))
                           .reshaped({-1})
                           .sliced(0, 0, count)
                           .reshaped({shape});
  r.result(product(r.input(0), r.flag("transB") ? weights.moved(0, 1) : weights));
}

// The rows are gathered first, so that only they are dequantised.
void gather_block_quantized(Rewriter& r) {
  const Term data = r.input(0);
  const auto picked = static_cast<int64_t>(data.axis(r.integer("gather_axis")));
  const auto blocked = static_cast<int64_t>(data.axis(r.integer("quantize_axis")));
  const bool is_packed = data.dtype() == TENON_U8;
  const double block = real_of(r.integer("block_size"));
  if (picked == blocked || (is_packed && blocked != data.rank() - 1)) unsupported("these axes are not supported");
  const auto numbers = [&](const Term& x) {
    return is_packed ? unpacked(x.gathered(picked, r.input(1)), r.integer("bits"))
                     : x.gathered(picked, r.input(1)).cast(TENON_F32);
  };
  const Term codes = numbers(data);
  const int64_t axis = blocked > picked ? blocked - data.rank() : blocked;
  const Term blocks = r.range(codes.dim(axis)) / block;
  const Term zeros = r.input(3) ? numbers(r.input(3)).gathered(axis, blocks)
                                : codes.scalar(is_packed ? 1 << (r.integer("bits") - 1) : 0);
  r.result((codes - zeros).cast(r.input(2).dtype()) * r.input(2).gathered(picked, r.input(1)).gathered(axis, blocks));
}

void quantized_lstm(Rewriter& r) {
  Terms inputs = r.inputs();
  for (const size_t i : {1U, 2U}) {
    const auto parameter = [&](size_t input) { return r.input(input).reshaped({inputs[i].dim(0), 1, -1}); };
    inputs[i] = (centred(inputs[i], parameter(7 + 2 * i)) * parameter(6 + 2 * i).cast(TENON_F32))
                    .cast(inputs[0].dtype())
                    .transposed({0, 2, 1});
  }
  inputs.resize(8);
  const Terms outputs = r.op("LSTM", inputs, r.node().attributes, 3);
  for (size_t i = 0; i < outputs.size(); ++i) r.result(outputs[i], i);
}

void quantized_gemm(Rewriter& r) {
  const auto operand = [&](size_t index, const char* flag) {
    return r.input(index).transposed(r.flag(flag) ? Dims{1, 0} : Dims());
  };
  const Term sums =
      plus(r.op("MatMulInteger", {operand(0, "transA"), operand(3, "transB"), r.input(2), r.input(5)}), r.input(6));
  const Term scale = r.input(1) * r.input(4) * r.real("alpha");
  if (!r.input(8)) return static_cast<void>(r.result(sums.cast(TENON_F32) * scale));
  r.result(quantized(sums.cast(TENON_F32) * (scale / r.input(7)), r.input(8), r.output_dtype()));
}

void between_quantizers(Rewriter& r) {
  const std::string op = r.node().op.substr(std::string_view("com.microsoft.QLinear").size());
  const size_t count = op == "Add" || op == "Mul" ? 2 : 1;
  Terms inputs;
  while (inputs.size() < count) inputs.push_back(dequantized_input(r, 3 * inputs.size()));
  if (r.flag("channels_last")) inputs[0] = inputs[0].moved(-1, 1);
  const bool flattens = op == "Softmax" && r.integer("opset") < 13;
  Term y = flattens ? inputs[0].op("Flatten", r.attributes_for(op)).op("Softmax").reshaped({inputs[0].dims()})
                    : r.op(op, inputs, r.attributes_for(op));
  if (r.flag("channels_last")) y = y.moved(1, -1);
  r.result(quantized(y / r.input(3 * count), r.input(3 * count + 1), r.output_dtype()));
}

void quantized_where(Rewriter& r) {
  const Term chosen = where(r.input(0), dequantized_input(r, 1), dequantized_input(r, 4));
  r.result(quantized(chosen / r.input(7), r.input(8), r.output_dtype()));
}

void quantized_concat(Rewriter& r) {
  Terms parts;
  for (size_t first = 2; first < r.node().inputs.size(); first += 3) parts.push_back(dequantized_input(r, first));
  r.result(quantized(join(parts, r.integer("axis")) / r.input(0), r.input(1), r.output_dtype()));
}

}  // namespace tenon::core::lowerings
