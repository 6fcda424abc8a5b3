// Numbers of a few bits, to and from the words that hold them.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Pack's groups of numbers. Each is the digits of one code.
struct Grouping {
  explicit Grouping(const Rewriter& r) {
    const Node& node = r.node();
    if (node.has("bits") == node.has("radix") || node.has("radix") != node.has("group_size"))
      invalid("expected either bits, or radix and group_size");
    radix = node.has("bits") ? int64_t{1} << std::clamp<int64_t>(r.integer("bits"), 0, 9) : r.integer("radix");
    const int64_t size = node.has("bits") ? 1 : r.integer("group_size");
    if (radix < 2 || radix > 256 || size < 1) invalid("a number must have 1 to 8 bits, and a group at least one");
    int64_t span = 1;
    for (; std::ssize(powers) < size; span *= radix) {
      if (span > INT64_MAX / radix) invalid("a group of ", size, " digits of radix ", radix, " needs over 63 bits");
      powers.push_back(span);
    }
    bits = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(span - 1)));
  }

  int64_t radix = 0;
  int64_t bits = 0;  // of a code
  Dims powers;       // of the radix, one for each digit
};

Term shifted(const Term& x, const Term& by, const char* direction) {
  return x.with("BitShift", by.cast(x.dtype()), {Attribute::of_text("direction", direction)});
}

Term ceiling_of(const Term& count, int64_t each) { return (count + real_of(each - 1)) / real_of(each); }

// Makes one number of each run of digits along the last axis, the lowest first. A last run may be short.
Term from_digits(const Term& digits, const Dims& powers) {
  const int64_t each = std::ssize(powers);
  const Term runs = ceiling_of(digits.dim(-1), each);
  const Term whole = digits.padded(-1, 0, runs * real_of(each) - digits.dim(-1));
  return (whole.reshaped({digits.dims(0, -1), runs, each}) * digits.rewriter().list({powers}))
      .folded("ReduceSum", {-1})
      .squeezed(-1);
}

Term to_digits(const Term& numbers, const Dims& powers, int64_t radix) {
  const Term digits = apply("Mod", numbers.unsqueezed({-1}) / numbers.rewriter().list({powers}), real_of(radix));
  return digits.reshaped({numbers.dims(0, -1), digits.count(-2)});
}

Dims powers_of_two(int64_t count) {
  Dims powers = counting(0, count);
  for (int64_t& power : powers) power = int64_t{1} << power;
  return powers;
}

}  // namespace

Term bit_fields(const Term& bytes, int64_t bits) {
  const Term shifts = bytes.rewriter().table(TENON_U8, {8 / bits}, [=](int64_t i) { return real_of(i * bits); });
  return apply("BitwiseAnd", shifted(bytes.unsqueezed({-1}), shifts, "RIGHT"), (1 << bits) - 1);
}

Term unpacked(const Term& bytes, int64_t bits) {
  if (bits != 2 && bits != 4 && bits != 8) unsupported("weights of ", bits, " bits are not supported");
  if (bits == 8) return bytes.cast(TENON_F32);
  return bit_fields(bytes, bits).reshaped({bytes.dims(0, -1), bytes.dim(-1) * real_of(8 / bits)}).cast(TENON_F32);
}

Term looked_up(const Term& codes, std::span<const float> entries) {
  return codes.rewriter()
      .constant(Tensor::copy_of(TENON_F32, Dims{std::ssize(entries)}, entries.data()))
      .gathered(0, codes.cast(TENON_I32));
}

void pack(Rewriter& r) {
  const Grouping grouping(r);
  if (r.output_dtype() != TENON_U8 && r.output_dtype() != TENON_U32) invalid("output_type must be u8 or u32");
  const Term codes = from_digits(r.input(0).moved(r.integer("axis"), -1).cast(TENON_I64), grouping.powers);
  const Term bits = to_digits(codes, powers_of_two(grouping.bits), 2);
  r.result(from_digits(bits, powers_of_two(sdk::dtype_bits(r.output_dtype()))).moved(-1, r.integer("axis")));
}

// Each code is put together from the words that it may touch.
void unpack(Rewriter& r) {
  const Grouping grouping(r);
  const int64_t word_bits = sdk::dtype_bits(r.input(0).dtype());
  const tenon_dtype dtype = grouping.bits <= word_bits ? r.input(0).dtype() : TENON_U64;
  const Term count = r.input(1).reshaped({1});
  const Term groups = ceiling_of(count, std::ssize(grouping.powers));
  const Term word_count = ceiling_of(groups * real_of(grouping.bits), word_bits);
  const Term given = r.input(0).moved(r.integer("axis"), -1);
  const Term words = given.reshaped({given.dims(0, -1), word_count}).cast(dtype);
  const Term starts = r.range(groups) * real_of(grouping.bits);
  const Term first = starts / real_of(word_bits);
  const Term offset = starts - first * real_of(word_bits);
  Term codes = shifted(words.gathered(-1, first), offset, "RIGHT");
  for (int64_t i = 1; word_bits % grouping.bits != 0 && (i - 1) * word_bits < grouping.bits; ++i) {
    const Term next = words.gathered(-1, minimum(first + real_of(i), word_count - 1));
    codes = codes.with("BitwiseOr", shifted(next, real_of(i * word_bits) - offset, "LEFT"));
  }
  const uint64_t mask = (uint64_t{1} << grouping.bits) - 1;
  codes = codes.with("BitwiseAnd", r.constant(Tensor::copy_of(dtype, {}, &mask)));
  if (grouping.powers.size() > 1)
    codes = to_digits(codes.cast(TENON_I64), grouping.powers, grouping.radix).sliced(-1, 0, count);
  r.result(codes.moved(-1, r.integer("axis")));
}

}  // namespace tenon::core::lowerings
