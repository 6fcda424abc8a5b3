#include "elementwise.hpp"

#include "strided.hpp"

namespace tenon::cpu {
namespace {

constexpr int64_t kPiece = 2048;

void run_links(const Kernels& kernels, std::span<const Strided> operands, std::span<const Link> links, float* y,
               Extent extent) {
  const Strided so_far{y, 1, extent.count};
  Strided x = operands[0];
  for (const Link& link : links) {
    if (link.op) {
      const Strided& other = operands[link.operand];
      kernels.arithmetic(*link.op, link.is_reversed ? other : x, link.is_reversed ? x : other, y, extent);
    } else {
      if (x.step != 1 || (extent.rows > 1 && x.stride != extent.count)) {
        kernels.arithmetic(Arithmetic::kMaximum, x, x, y, extent);  // a copy
        x = so_far;
      }
      kernels.activate(link.activation, x.data, y, extent.rows * extent.count);
    }
    x = so_far;
  }
}

// `place` has the steps of the codes. `reals` has room for the extent.
Strided decode(const Kernels& kernels, const uint8_t* codes, Strided place, const Quantization& how, Extent extent,
               float* reals) {
  const int64_t rows = place.stride == 0 ? 1 : extent.rows;
  const int64_t count = place.step == 0 ? 1 : extent.count;
  if (place.step <= 1 && place.stride == count) {
    kernels.dequantize(codes, how, reals, rows * count);
  } else {
    for (int64_t row = 0, together = place.step == 1 ? count : 1; row < rows; ++row) {
      for (int64_t i = 0; i < count; i += together)
        kernels.dequantize(codes + row * place.stride + i * place.step, how, reals + row * count + i, together);
    }
  }
  return {reals, place.step == 0 ? 0 : 1, place.stride == 0 ? 0 : count};
}

// If that is all that the chain does. Where one scale dwarfs the result's, its shift would cancel too much.
std::optional<CodeArithmetic> arithmetic_of_codes(std::span<const View> operands, std::span<const Link> links,
                                                  const ChainCodes& codes) {
  const auto is_coded = [](const View& view) { return view.dtype == TENON_U8; };
  const bool multiplies = links[0].op == Arithmetic::kMultiply;
  if (operands.size() != 2 || !std::ranges::all_of(operands, is_coded) || links.size() > 2 || links[0].operand != 1 ||
      (!multiplies && links[0].op != Arithmetic::kAdd) ||
      (links.size() == 2 && (links[1].op || !links[1].activation.is_clamp_at_most()))) {
    return std::nullopt;
  }
  const float unit = codes.result.scale;
  const Activation clamp = links.size() == 2 ? links[1].activation : Activation{};
  CodeArithmetic how{multiplies,
                     {codes.operands[0].scale / unit, codes.operands[1].scale / unit},
                     {},
                     {clamp.kind, clamp.alpha / unit, clamp.beta / unit},
                     codes.result.code_of_zero()};
  if (multiplies) how.scales = {how.scales[0] * codes.operands[1].scale, 1};
  for (size_t i = 0; i < 2; ++i) how.shifts[i] = -how.scales[i] * static_cast<float>(codes.operands[i].code_of_zero());
  return std::ranges::max(how.scales) <= 16 ? std::optional(how) : std::nullopt;
}

}  // namespace

void run_chain(const Context& context, std::span<const View> operands, std::span<const Link> links, const View& y,
               const ChainCodes& codes) {
  // Each operand's place among the loop's; 0 for one that never moves.
  sdk::SmallVector<size_t> places;
  std::array<Dims, kMostChainTensors> strides;
  size_t tensors = 0;
  for (const View& operand : operands) {
    const bool moves = element_count(operand.dims) != 1;
    if (moves) strides.at(tensors++) = operand.broadcast_to(y.dims).strides;
    places.push_back(moves ? tensors : 0);
  }
  Loop rows(y.dims, {y.strides, strides[0], strides[1], strides[2]});
  const Loop::Axis across = rows.extract(rows.axes().size() - 1);
  const int64_t pieces = ceil_div(across.size, kPiece);
  const int64_t band = std::max<int64_t>(kPiece / across.size, 1);
  const bool is_dense = tensors == 2 && across.strides[1] == 1 && across.strides[2] == 1 && across.size >= 16;
  const std::optional<CodeArithmetic> direct =
      is_dense && y.dtype == TENON_U8 ? arithmetic_of_codes(operands, links, codes) : std::nullopt;
  const auto run_piece = [&](const Offsets& at, int64_t first, Extent extent) {
    const Kernels& kernels = context.kernels();
    if (direct) {
      for (int64_t row = 0; row < extent.rows; ++row) {
        const auto start = [&](const View& view, size_t k) {
          return view.as<uint8_t>() + at[k] + row * rows.inner().strides[k] + first;
        };
        kernels.combine_codes(*direct, start(operands[0], 1), start(operands[1], 2), start(y, 0), extent.count);
      }
      return;
    }
    alignas(64) std::array<std::array<float, kPiece>, kMostChainTensors + 1> reals;  // NOLINT(*-member-init)
    std::array<float, kMostChainOperands> singles{};
    std::array<Strided, kMostChainOperands> parts;
    for (size_t i = 0; i < operands.size(); ++i) {
      const size_t k = places[i];
      const int64_t offset = k != 0 ? at[k] + first * across.strides[k] : 0;
      if (k != 0) parts[i] = {nullptr, across.strides[k], rows.inner().strides[k]};
      if (operands[i].dtype == TENON_F32) {
        parts[i].data = operands[i].as<float>() + offset;
      } else {
        parts[i] = decode(kernels, operands[i].as<uint8_t>() + offset, parts[i], codes.operands[i], extent,
                          k != 0 ? reals[k].data() : &singles[i]);
      }
    }
    if (y.dtype == TENON_F32) return run_links(kernels, parts, links, y.as<float>() + at[0] + first, extent);
    run_links(kernels, parts, links, reals[0].data(), extent);
    kernels.quantize(reals[0].data(), codes.result, y.as<uint8_t>() + at[0] + first, extent.rows * extent.count);
  };
  const double cost = kPiece * ((y.dtype == TENON_F32 ? 0.25 : 0.75) + 0.25 * static_cast<double>(links.size()));
  context.parallel_for(ceil_div(rows.count(), band) * pieces, cost, [&](int64_t begin, int64_t end, int64_t) {
    for (int64_t item = begin; item < end; ++item) {
      const int64_t top = item / pieces * band;
      const int64_t first = item % pieces * kPiece;
      rows.for_range(top, std::min(top + band, rows.count()), [&](const Offsets& at, int64_t count) {
        run_piece(at, first, {count, std::min(kPiece, across.size - first)});
      });
    }
  });
}

void quantize(const Context& context, const float* x, const Quantization& how, uint8_t* y, int64_t count) {
  Loop(Dims{count}, {Dims{1}}).for_all(context, 0.5, [&](const Offsets& at, int64_t length) {
    context.kernels().quantize(x + at[0], how, y + at[0], length);
  });
}

void dequantize(const Context& context, const uint8_t* x, const Quantization& how, float* y, int64_t count) {
  Loop(Dims{count}, {Dims{1}}).for_all(context, 0.3, [&](const Offsets& at, int64_t length) {
    context.kernels().dequantize(x + at[0], how, y + at[0], length);
  });
}

Quantization quantize_to_fit(const Context& context, const float* x, uint8_t* y, int64_t count) {
  const Kernels& kernels = context.kernels();
  constexpr int64_t kMostParts = 64;
  const int64_t part = sdk::round_up(ceil_div(count, kMostParts) + 1, kPiece);
  const int64_t parts = ceil_div(count, part);
  std::array<float, 2 * kMostParts> ends{};
  context.parallel_for(parts, static_cast<double>(part) / 8, [&](int64_t begin, int64_t end, int64_t) {
    for (int64_t i = begin; i < end; ++i)
      std::tie(ends[2 * i], ends[2 * i + 1]) = kernels.find_range(x + i * part, std::min(part, count - i * part));
  });
  const auto [least, most] = kernels.find_range(ends.data(), 2 * parts);
  const float span = most - least;
  const float scale = span == 0 ? 1 : span / 255;
  const float below = -least;
  uint8_t zero = 0;
  kernels.quantize(&below, {scale}, &zero, 1);
  quantize(context, x, {scale, zero}, y, count);
  return {scale, zero};
}

}  // namespace tenon::cpu
