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

}  // namespace

void run_chain(const Context& context, std::span<const View> operands, std::span<const Link> links, const View& y) {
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
  const auto run_piece = [&](const Offsets& at, int64_t first, Extent extent) {
    sdk::SmallVector<Strided> parts;
    for (size_t i = 0; i < operands.size(); ++i) {
      const size_t k = places[i];
      const float* data = operands[i].as<float>();
      parts.push_back(
          k == 0 ? Strided{data, 0}
                 : Strided{data + at[k] + first * across.strides[k], across.strides[k], rows.inner().strides[k]});
    }
    run_links(context.kernels(), parts, links, y.as<float>() + at[0] + first, extent);
  };
  const double cost = kPiece * (0.25 + 0.25 * static_cast<double>(links.size()));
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

}  // namespace tenon::cpu
