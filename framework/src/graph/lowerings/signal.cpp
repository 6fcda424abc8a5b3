// Fourier transforms as matrix products, and the tables that go with them.
#include "graph/lowerings/parts.hpp"

namespace tenon::core::lowerings {
namespace {

// Up to this length, one product with a whole matrix beats several passes.
constexpr int64_t kLongestDirect = 512;

// Rows of complex numbers. The imaginary part is absent for real ones.
struct Rows {
  Term real;
  Term imaginary;

  template <class Function>
  Rows each(const Function& function) const {
    return {function(real), imaginary ? function(imaginary) : Term()};
  }

  // Swapping the parts before and after a transform gives the inverse, times the length.
  Rows swapped() const {
    return {imaginary ? imaginary : real.rewriter().filled({real.dims()}, real.dtype(), 0), real};
  }

  Rows times(const Rows& other, const char* op = "Mul") const {
    if (!imaginary) return {real.with(op, other.real), real.with(op, other.imaginary)};
    return {real.with(op, other.real) - imaginary.with(op, other.imaginary),
            real.with(op, other.imaginary) + imaginary.with(op, other.real)};
  }
};

// exp(-2 pi i * steps(index) / period), with exact zeros.
Rows unit_roots(const Term& like, const Dims& dims, int64_t period, const std::function<int64_t(int64_t)>& steps) {
  const auto part = [&](int64_t quarters) {
    return like.rewriter().table(like.dtype(), dims, [&](int64_t index) {
      const int64_t phase = (4 * (steps(index) % period) + quarters * period) % (4 * period);
      return phase % (2 * period) == period ? 0 : std::cos(std::numbers::pi / 2 * real_of(phase) / real_of(period));
    });
  };
  return {part(0), part(1)};
}

Rows transform(const Rows& x, int64_t length, int64_t bins);

// Cooley and Tukey's: transforms the columns of a matrix, turns its elements, and transforms its rows.
Rows in_two_passes(const Rows& x, int64_t height, int64_t width) {
  const Term count = x.real.dim(0);
  const auto flipped = [&](const Rows& rows, int64_t down, int64_t across, int64_t length) {
    return rows.each([&](const Term& part) {
      return part.reshaped({count, down, across})
          .transposed({0, 2, 1})
          .reshaped({count * real_of(down * across / length), length});
    });
  };
  const Rows columns = transform(flipped(x, height, width, height), height, height);
  const Rows turned = columns.each([&](const Term& part) {
                               return part.reshaped({count, width, height});
                             })
                          .times(unit_roots(x.real, {width, height}, height * width,
                                            [=](int64_t i) { return i / height * (i % height); }));
  return flipped(transform(flipped(turned, width, height, width), width, width), height, width, height * width);
}

// Bluestein's, for a prime length: a convolution with a chirp, by transforms of a power of two.
Rows by_chirp(const Rows& x, int64_t length) {
  const auto room = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(2 * length - 1)));
  const Rows chirp = unit_roots(x.real, {length}, 2 * length, [](int64_t i) { return i * i; });
  const Rows filter = unit_roots(x.real, {1, room}, 2 * length, [=](int64_t i) {
    const int64_t distance = std::min(i, room - i);
    return 2 * length - distance * distance % (2 * length);
  });
  const Rows spectrum =
      transform(x.times(chirp).each([&](const Term& part) { return part.padded(1, 0, room - length); }), room, room);
  const Rows convolved = transform(spectrum.times(transform(filter, room, room)).swapped(), room, room).swapped();
  return convolved.each([&](const Term& part) { return part.sliced(1, 0, length) / real_of(room); }).times(chirp);
}

// The first `bins` of each row's spectrum.
Rows transform(const Rows& x, int64_t length, int64_t bins) {
  if (length <= kLongestDirect)
    return x.times(unit_roots(x.real, {length, bins}, length, [=](int64_t i) { return i / bins * (i % bins); }),
                   "MatMul");
  auto factor = static_cast<int64_t>(std::sqrt(real_of(length)));
  while (length % factor != 0) --factor;
  const Rows whole = factor > 1 ? in_two_passes(x, factor, length / factor) : by_chirp(x, length);
  return whole.each([&](const Term& part) { return bins == length ? part : part.sliced(1, 0, bins); });
}

// A real signal's spectrum, from its first half.
Rows mirrored(const Rows& half, int64_t length) {
  Rewriter& r = half.real.rewriter();
  const Term sources = r.table(TENON_I64, {length}, [=](int64_t i) { return real_of(std::min(i, length - i)); });
  Rows whole = half.each([&](const Term& part) { return part.gathered(1, sources); });
  if (whole.imaginary)
    whole.imaginary =
        whole.imaginary * r.table(half.real.dtype(), {length}, [=](int64_t i) { return 2 * i > length ? -1 : 1; });
  return whole;
}

Term first_element(const Term& x, tenon_dtype dtype) { return x.cast(dtype).reshaped({1}); }

}  // namespace

void dft(Rewriter& r) {
  const int64_t axis = r.input(2) ? r.input(2).integer() : -2;
  const Term x = r.input(0).moved(axis, -2);
  const bool is_inverse = r.flag("inverse");
  const bool makes_real = is_inverse && r.flag("onesided");
  const int64_t length = r.input(1) ? r.input(1).integer() : makes_real ? 2 * (x.size(-2) - 1) : x.size(-2);
  if (length > int64_t{1} << 24) unsupported("a length of ", length, " is too much");
  const auto part = [&](int64_t index) {
    const Term rows = x.at(-1, index).reshaped({x.count(0, -2), x.dim(-2)});
    return rows.padded(1, 0, real_of(makes_real ? length / 2 + 1 : length) - x.dim(-2));
  };
  Rows rows{part(0), x.size(-1) == 2 ? part(1) : Term()};
  if (makes_real) rows = mirrored(rows, length);
  const int64_t bins = r.flag("onesided") && !is_inverse ? length / 2 + 1 : length;
  rows = transform(is_inverse ? rows.swapped() : rows, length, bins);
  // A real signal's first and middle bins are real. Rounding in the longer transforms would give them a random phase.
  if (x.size(-1) == 1 && !is_inverse && length > kLongestDirect)
    rows.imaginary =
        where(r.table(TENON_BOOL, {bins}, [=](int64_t i) { return 2 * i % length == 0; }), 0, rows.imaginary);
  if (is_inverse) rows = rows.swapped().each([&](const Term& each) { return each / real_of(length); });
  const Term y = stack(makes_real ? Terms{rows.real} : Terms{rows.real, rows.imaginary}, 2);
  r.result(y.reshaped({x.dims(0, -2), bins, y.dim(2)}).moved(-2, axis));
}

void stft(Rewriter& r) {
  const Term x = r.input(0).rank() == 2 ? r.input(0).unsqueezed({2}) : r.input(0);
  const Term step = first_element(r.input(1), TENON_I64);
  const int64_t length = r.input(3) ? r.input(3).integer() : r.input(2) ? r.input(2).size(0) : x.size(1);
  const Term starts = r.range((x.dim(1) - real_of(length)) / step + 1) * step;
  const Term frames = x.gathered(1, starts.unsqueezed({1}) + r.range(length));
  r.result((r.input(2) ? frames * r.input(2).unsqueezed({1}) : frames).op("DFT", r.node().attributes));
}

void cosine_window(Rewriter& r) {
  const tenon_dtype dtype = r.output_dtype() == TENON_F64 ? TENON_F64 : TENON_F32;
  const Term size = first_element(r.input(0), TENON_I64);
  const Term period = r.flag("periodic") ? size : maximum(size - 1, 1);
  // In terms of this, the ends don't cancel.
  const Term sine = (r.range(size).cast(dtype) * std::numbers::pi / period.cast(dtype)).op("Sin");
  const Term hann = sine * sine;
  const std::string& op = r.node().op;
  if (op != "HammingWindow")
    return static_cast<void>(r.result(op == "HannWindow" ? hann : hann * (hann * 0.64 + 0.36)));
  const double alpha = r.node().has("alpha") ? r.real("alpha") : 25.0 / 46;
  const double beta = r.node().has("beta") ? r.real("beta") : 21.0 / 46;
  r.result(hann * (2 * beta) + (alpha - beta));
}

void mel_weight_matrix(Rewriter& r) {
  const Term filters = first_element(r.input(0), TENON_I64);
  const Term length = first_element(r.input(1), TENON_I64);
  // Mels are proportional to this.
  const auto pitch = [&](size_t input) { return (first_element(r.input(input), TENON_F32) / 700).op("tenon.Log1p"); };
  const Term pitches =
      r.range(filters + 2).cast(TENON_F32) * (pitch(4) - pitch(3)) / (filters + 2).cast(TENON_F32) + pitch(3);
  const Term edges =
      (pitches.op("tenon.Expm1") * 700 * (length + 1).cast(TENON_F32) / first_element(r.input(2), TENON_F32))
          .op("Floor");
  const Term low = edges.sliced(0, 0, -2);
  const Term peak = edges.sliced(0, 1, -1);
  const Term high = edges.sliced(0, 2, Term::kEnd);
  const Term bin = r.range(length / 2 + 1).cast(TENON_F32).unsqueezed({1});
  const Term slopes = minimum((bin - low) / maximum(peak - low, 1), (high - bin) / maximum(high - peak, 1));
  r.result(where(equal(bin, peak), 1, maximum(slopes, 0)));
}

}  // namespace tenon::core::lowerings
