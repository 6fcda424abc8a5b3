#include "byte_weights.hpp"

namespace tenon::cpu {
namespace {

// `shape` has the strides of `columns`. Adds each column up in `sums`.
void pack_panel(const WeightShape shape, const uint8_t* columns, int64_t count, uint8_t flip, float* panel,
                int32_t* sums) {
  std::memset(panel, 0, static_cast<size_t>(shape.panel_size()) * 4);
  auto* lines = reinterpret_cast<int8_t*>(panel + shape.panel_width);
  for (int64_t tap = 0; tap < shape.taps; ++tap) {
    for (int64_t channel = 0; channel < shape.channels; ++channel) {
      const uint8_t* from = columns + tap * shape.tap_stride + channel * shape.channel_stride;
      int8_t* to =
          lines + (tap * shape.words() + channel / shape.per_word) * shape.line_bytes() + channel % shape.per_word;
      for (int64_t i = 0; i < count; ++i) {
        const auto weight = static_cast<int8_t>(from[i * shape.column_stride] ^ flip);
        to[i * shape.per_word] = weight;
        sums[i] += weight;
      }
    }
  }
}

}  // namespace

ByteWeights::ByteWeights(const Builder& builder, ValueId weights, ValueId zeros, WeightShape shape) : shape_(shape) {
  const GraphView graph = builder.graph();
  const Context& context = builder.context();
  shape_.per_word = context.kernels().bytes_per_word;
  shape_.element_bytes = 1;
  const uint8_t flip = graph.dtype(weights) == TENON_U8 ? 128 : 0;
  zeros_.resize(static_cast<size_t>(list_size()));
  for (int64_t output = 0; output < shape.matrices * shape.columns; ++output) {
    const int32_t given =
        zeros != kNoValue ? graph.constant_at<int32_t>(zeros, graph.is_constant_scalar(zeros) ? 0 : output) : 0;
    zeros_[output / shape.columns * shape.panels() * shape.panel_width + output % shape.columns] = given - flip;
    has_zeros_ |= given != flip;
  }
  packed_ = builder.packed({shape_.key(graph, {weights, zeros}), {}},
                           static_cast<size_t>(sums_offset() + list_size()) * 4, [&](std::byte* to) {
                             pack(context, static_cast<const uint8_t*>(graph.value(weights).data), flip,
                                  reinterpret_cast<float*>(to));
                           });
  context.done_reading(graph, weights);
}

void ByteWeights::pack(const Context& context, const uint8_t* weights, uint8_t flip, float* to) const {
  const int64_t width = shape_.panel_width;
  const int64_t terms = shape_.taps * shape_.channels;
  auto* sums = reinterpret_cast<int32_t*>(to + sums_offset());
  for (int64_t i = 0; i < list_size(); ++i) sums[i] = static_cast<int32_t>(-terms * zeros_[i]);
  context.parallel_for(panel_count(), static_cast<double>(2 * terms * width), [&](int64_t begin, int64_t end, int64_t) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t first = i % shape_.panels() * width;
      pack_panel(shape_, weights + i / shape_.panels() * terms * shape_.columns + first * shape_.column_stride,
                 std::min(width, shape_.columns - first), flip, to + i * shape_.panel_size(), sums + i * width);
    }
  });
  if (!has_zeros_) return;
  WeightShape everywhere = shape_;
  everywhere.tap_stride = everywhere.channel_stride = 0;
  const uint8_t one = 1;
  int32_t unused = 0;
  pack_panel(everywhere, &one, 1, 0, to + panel_count() * shape_.panel_size(), &unused);
}

}  // namespace tenon::cpu
