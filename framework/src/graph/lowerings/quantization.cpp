// Quantised ops, computed in f32.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Whole numbers up to 255 either way, as digits of `bits`, the lowest first. The last has the sign.
Terms digits_of(Term x, int bits) {
  Terms digits;
  for (int done = bits; done < 8; done += bits) {
    const Term high = (x * (1.0 / (1 << bits))).op("Floor");
    digits.push_back(x - high * (1 << bits));
    x = high;
  }
  digits.push_back(x);
  return digits;
}

// The product of such numbers, with `depth` terms to a sum. f32 is exact up to 2^24, so they are cut into as few digits
// as keep each sum below that. The weights `b` stay whole if they can.
Term exact_product(const Term& a, const Term& b, int64_t depth,
                   const std::function<Term(const Term&, const Term&)>& multiply) {
  const int room = 24 - static_cast<int>(std::bit_width(static_cast<uint64_t>(std::max<int64_t>(depth, 1) - 1)));
  if (room < 2) unsupported("a sum has more than 4,194,304 terms");
  const int b_bits = room > 8 ? 8 : room / 2;
  const int a_bits = std::min(room - b_bits, 8);
  const Terms left = digits_of(a, a_bits);
  const Terms right = digits_of(b, b_bits);
  Term total;
  for (int i = 0; i < std::ssize(left); ++i) {
    for (int k = 0; k < std::ssize(right); ++k) {
      const Term part = multiply(left[static_cast<size_t>(i)], right[static_cast<size_t>(k)]).cast(TENON_I32);
      total = total ? total + part * (1 << (i * a_bits + k * b_bits)) : part;
    }
  }
  return total;
}

// A list has an entry for each row.
Term for_rows(const Term& parameter) {
  return parameter && parameter.rank() == 1 && parameter.size(0) != 1 ? parameter.unsqueezed({1}) : parameter;
}

Term convolve(Rewriter& r, const Term& x, const Term& filters, const Term& bias = {}) {
  return r.op("Conv", {x, filters, bias}, r.node().attributes);
}

}  // namespace

Term centred(const Term& quantized, const Term& zero_point) {
  const Term x = quantized.cast(TENON_F32);
  return zero_point ? x - zero_point.cast(TENON_F32) : x;
}

Term quantized(const Term& units, const Term& zero_point, tenon_dtype dtype, bool saturates) {
  const Term shifted = plus(sdk::is_float(dtype) ? units : units.op("Round"), zero_point.cast(units.dtype()));
  if (sdk::is_float(dtype))
    return shifted.op("Cast",
                      {Attribute::of_integer("to", dtype), Attribute::of_integer("saturate", saturates ? 1 : 0)});
  const double span = std::ldexp(1, sdk::dtype_bits(dtype));
  const double least = sdk::is_signed(dtype) ? -span / 2 : 0;
  return shifted.clipped(least, least + span - 1).cast(dtype);
}

Term along(const Term& parameter, const Term& x, int64_t axis, int64_t block) {
  if (!parameter || parameter.rank() == 0) return parameter;
  if (parameter.rank() == 1 && parameter.size(0) == 1) return parameter.reshaped({});
  if (block > 0) return parameter.of_rank(x.rank()).gathered(axis, x.rewriter().range(x.dim(axis)) / real_of(block));
  return parameter.of_rank(1).unsqueezed(counting(1, x.rank() - static_cast<int64_t>(x.axis(axis))));
}

void quantize(Rewriter& r) {
  const Term x = r.input(0).cast(TENON_F32);
  const auto parameter = [&](size_t input) {
    return along(r.input(input).cast(TENON_F32), x, r.integer("axis"), r.integer("block_size"));
  };
  r.result(quantized(x / parameter(1), parameter(2), r.output_dtype(), r.flag("saturate")));
}

void dequantize(Rewriter& r) {
  const Term x = r.input(0);
  const auto parameter = [&](size_t input) {
    return along(r.input(input).cast(TENON_F32), x, r.integer("axis"), r.integer("block_size"));
  };
  r.result(centred(x, parameter(2)) * parameter(1));
}

void dynamic_quantize(Rewriter& r) {
  const Term x = r.input(0);
  const auto extreme = [&](const char* op) { return x.op(op, {Attribute::of_integer("keepdims", 0)}); };
  const Term least = minimum(extreme("ReduceMin"), 0);
  const Term span = maximum(extreme("ReduceMax"), 0) - least;
  const Term scale = r.result(where(equal(span, 0), 1, span / 255), 1);
  const Term zero_point = r.result(quantized(-least / scale, {}, TENON_U8), 2);
  r.result(quantized(x / scale, zero_point, TENON_U8));
}

void mat_mul_integer(Rewriter& r) {
  const Term b = centred(r.input(1), r.input(3));
  r.result(exact_product(centred(r.input(0), for_rows(r.input(2))), b, b.size(b.rank() > 1 ? -2 : 0), product));
}

void quantized_mat_mul(Rewriter& r) {
  const auto scale = [&](size_t input) { return r.input(input).cast(TENON_F32); };
  const Term sums = product(centred(r.input(0), for_rows(r.input(2))), centred(r.input(3), r.input(5)));
  r.result(
      quantized(sums * (for_rows(scale(1)) * scale(4) / for_rows(scale(6))), for_rows(r.input(7)), r.output_dtype()));
}

void conv_integer(Rewriter& r) {
  const Term filters = centred(r.input(1), along(r.input(3), r.input(1), 0));
  r.result(exact_product(centred(r.input(0), along(r.input(2), r.input(0), 1)), filters,
                         sdk::element_count(filters.sizes(1)),
                         [&](const Term& x, const Term& digits) { return convolve(r, x, digits); }));
}

void quantized_conv(Rewriter& r) {
  const Term sums = convolve(r, centred(r.input(0), along(r.input(2), r.input(0), 1)),
                             centred(r.input(3), along(r.input(5), r.input(3), 0)), r.input(8).cast(TENON_F32));
  r.result(quantized(sums * along(r.input(1) * r.input(4) / r.input(6), sums, 1), r.input(7), r.output_dtype()));
}

}  // namespace tenon::core::lowerings
