// The block formats of GGUF. Each decoder gives a row of f32 for each block.
#include "base/text.hpp"
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

constexpr std::array<float, 16> kNonLinear{-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113};
constexpr std::array<float, 16> kDoubledFp4{0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

// Bytes, as [blocks, bytes of a block]. What it reads from them has a row for each block.
class Blocks {
 public:
  explicit Blocks(const Term& all) : all_(all) {}

  Term bytes(int64_t start, int64_t count) const { return all_.sliced(1, start, start + count); }
  Term signed_bytes(int64_t start, int64_t count) const { return bytes(start, count).cast(TENON_I8).cast(TENON_F32); }

  // An f16 or an f32.
  Term real(int64_t start, tenon_dtype dtype = TENON_F16) const {
    const tenon_dtype whole = dtype == TENON_F16 ? TENON_U16 : TENON_U32;
    Term word = bytes(start, 1).cast(whole);
    for (int64_t i = 1; i * 8 < sdk::dtype_bits(dtype); ++i)
      word = word + bytes(start + i, 1).cast(whole) * real_of(int64_t{1} << 8 * i);
    return word.op("BitCast", {Attribute::of_integer("to", dtype)}).cast(TENON_F32);
  }

  // Each `run` of bytes holds the lowest fields of all its bytes first, then the next ones.
  Term fields(int64_t start, int64_t count, int64_t bits, int64_t run) const {
    return bit_fields(bytes(start, count).reshaped({all_.dim(0), count / run, run}), bits)
        .transposed({0, 1, 3, 2})
        .reshaped({all_.dim(0), count * 8 / bits})
        .cast(TENON_F32);
  }

  // The same for digits of radix 3, which a byte holds as a fraction of 256.
  Term trits(int64_t start, int64_t count, int64_t each) const {
    const Term powers = all_.rewriter().table(TENON_U8, {each, 1}, [](int64_t i) { return std::pow(3, real_of(i)); });
    return ((bytes(start, count).unsqueezed({1}) * powers).cast(TENON_F32) * (3.0 / 256))
        .op("Floor")
        .reshaped({all_.dim(0), count * each});
  }

  // A scale that takes a byte.
  Term coded(int64_t start, int64_t count, const std::function<double(int64_t)>& decode) const {
    return all_.rewriter().table(TENON_F32, {256}, decode).gathered(0, bytes(start, count).cast(TENON_I32));
  }

 private:
  Term all_;
};

// Each scale, and each offset if there are any, serves a run of codes.
Term in_runs(const Term& codes, const Term& scales, const Term& offsets = {}) {
  const Term scaled = codes.reshaped({scales.dims(), codes.dim(1) / scales.dim(1)}) * scales.unsqueezed({2});
  return offsets ? scaled - offsets.unsqueezed({2}) : scaled;
}

// Q4_K and Q5_K have 8 scales and 8 offsets of 6 bits. The last 4 of each keep their top bits above the first 4.
Term in_eight_runs(const Blocks& b, const Term& codes) {
  const auto numbers = [&](int64_t start, int64_t half) {
    const Term first = b.bytes(start, 4).cast(TENON_F32);
    const Term top = (first * (1.0 / 64)).op("Floor");
    return join({first - top * 64, b.fields(12, 4, 4, 4).sliced(1, 4 * half, 4 * half + 4) + top * 16}, 1);
  };
  return in_runs(codes, b.real(0) * numbers(4, 0), b.real(2) * numbers(8, 1));
}

Term five_bits(const Blocks& b, int64_t start) {
  return b.fields(start + 4, 16, 4, 16) + b.fields(start, 4, 1, 1) * 16;
}

Term q2_k(const Blocks& b) {
  const Term both_halves = b.fields(0, 16, 4, 16);
  return in_runs(b.fields(16, 64, 2, 32), b.real(80) * both_halves.sliced(1, 0, 16),
                 b.real(82) * both_halves.sliced(1, 16, 32));
}

Term q3_k(const Blocks& b) {
  return in_runs(b.fields(32, 64, 2, 32) + b.fields(0, 32, 1, 32) * 4 - 4,
                 b.real(108) * (b.fields(96, 8, 4, 8) + b.fields(104, 4, 2, 4) * 16 - 32));
}

Term q6_k(const Blocks& b) {
  return in_runs(b.fields(0, 128, 4, 64) + b.fields(128, 64, 2, 32) * 16 - 32, b.real(208) * b.signed_bytes(192, 16));
}

Term iq4_xs(const Blocks& b) {
  return in_runs(looked_up(b.fields(8, 128, 4, 16), kNonLinear),
                 b.real(0) * (b.fields(4, 4, 4, 1) + b.fields(2, 2, 2, 1) * 16 - 32));
}

Term tq1_0(const Blocks& b) {
  return b.real(52) * (join({b.trits(0, 32, 5), b.trits(32, 16, 5), b.trits(48, 4, 4)}, 1) - 1);
}

Term mxfp4(const Blocks& b) {
  return looked_up(b.fields(1, 16, 4, 16), kDoubledFp4) *
         b.coded(0, 1, [](int64_t code) { return std::ldexp(1, static_cast<int>(code) - 128); });
}

// Its scales are f8e4m3 with no sign, in which 127 stands for 0.
Term nvfp4(const Blocks& b) {
  return in_runs(looked_up(b.fields(4, 32, 4, 8), kDoubledFp4), b.coded(0, 4, [](int64_t code) {
    const int steps = std::max(static_cast<int>(code >> 3 & 15) - 1, 0);
    return code == 127 ? 0 : std::ldexp(real_of((code & 127) - int64_t{8} * steps), steps - 10);
  }));
}

struct Format {
  std::string_view name;
  int64_t elements;
  int64_t bytes;
  Term (*decode)(const Blocks& b);
};

constexpr auto kFormats = std::to_array<Format>({
    {"gguf:q1_0", 128, 18, [](const Blocks& b) { return b.real(0) * (b.fields(2, 16, 1, 1) * 2 - 1); }},
    {"gguf:q2_0", 64, 18, [](const Blocks& b) { return b.real(0) * (b.fields(2, 16, 2, 1) - 1); }},
    {"gguf:q4_0", 32, 18, [](const Blocks& b) { return b.real(0) * (b.fields(2, 16, 4, 16) - 8); }},
    {"gguf:q4_1", 32, 20, [](const Blocks& b) { return b.real(0) * b.fields(4, 16, 4, 16) + b.real(2); }},
    {"gguf:q5_0", 32, 22, [](const Blocks& b) { return b.real(0) * (five_bits(b, 2) - 16); }},
    {"gguf:q5_1", 32, 24, [](const Blocks& b) { return b.real(0) * five_bits(b, 4) + b.real(2); }},
    {"gguf:q8_0", 32, 34, [](const Blocks& b) { return b.real(0) * b.signed_bytes(2, 32); }},
    {"gguf:q8_1", 32, 36, [](const Blocks& b) { return b.real(0) * b.signed_bytes(4, 32); }},
    {"gguf:q2_k", 256, 84, q2_k},
    {"gguf:q3_k", 256, 110, q3_k},
    {"gguf:q4_k", 256, 144, [](const Blocks& b) { return in_eight_runs(b, b.fields(16, 128, 4, 32)); }},
    {"gguf:q5_k", 256, 176,
     [](const Blocks& b) { return in_eight_runs(b, b.fields(48, 128, 4, 32) + b.fields(16, 32, 1, 32) * 16); }},
    {"gguf:q6_k", 256, 210, q6_k},
    {"gguf:q8_k", 256, 292, [](const Blocks& b) { return b.real(0, TENON_F32) * b.signed_bytes(4, 256); }},
    {"gguf:iq4_nl", 32, 18, [](const Blocks& b) { return b.real(0) * looked_up(b.fields(2, 16, 4, 16), kNonLinear); }},
    {"gguf:iq4_xs", 256, 136, iq4_xs},
    {"gguf:tq1_0", 256, 54, tq1_0},
    {"gguf:tq2_0", 256, 66, [](const Blocks& b) { return b.real(64) * (b.fields(0, 64, 2, 32) - 1); }},
    {"gguf:mxfp4", 32, 17, mxfp4},
    {"gguf:nvfp4", 64, 36, nvfp4},
});

}  // namespace

void dequantize_gguf(Rewriter& r) {
  const auto* format = std::ranges::find(kFormats, r.text("format"), &Format::name);
  if (format == kFormats.end()) unsupported("the format ", quote(r.text("format")), " is not supported");
  const Dims shape = r.node().integers("shape");
  if (shape.empty() || !sdk::all_known(shape) || shape.back() % format->elements != 0)
    invalid("the shape is ", shape, "; expected a last axis of whole blocks of ", format->elements);
  const Blocks blocks(r.input(0).of_rank(1).reshaped({sdk::element_count(shape) / format->elements, format->bytes}));
  r.result(format->decode(blocks).reshaped({shape}));
}

}  // namespace tenon::core::lowerings
