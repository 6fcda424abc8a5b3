#include "weights.hpp"

namespace tenon::cpu {
namespace {

// Both may be at any alignment.
struct Source {
  const void* weights;
  const void* bias;  // may be NULL
  int64_t bias_count;
};

float element(const void* data, int64_t index) { return sdk::load<float>(data, static_cast<size_t>(index)); }

void pack_panel(const WeightShape& shape, const Source& source, const WeightFactors& factors, int64_t index,
                float* panel) {
  const int64_t matrix = index / shape.panels();
  const int64_t first = index % shape.panels() * shape.panel_width;
  const int64_t count = std::min(shape.panel_width, shape.columns - first);
  const int64_t start = matrix * shape.depth() * shape.columns + first * shape.column_stride;
  if (count < shape.panel_width) std::fill_n(panel, shape.panel_size(), 0.0F);

  // The bias line holds each column's scale until the other lines are done.
  const auto output_of = [&](int64_t column) { return (shape.grouped ? matrix * shape.columns : 0) + first + column; };
  const auto scale_of = [&](int64_t column) { return factors.affine.scale_of(output_of(column)); };
  for (int64_t i = 0; i < count; ++i) panel[i] = static_cast<float>(factors.weights * scale_of(i));
  const bool verbatim =
      shape.column_stride == 1 && std::all_of(panel, panel + count, [](float scale) { return scale == 1; });

  float* line = panel + shape.panel_width;
  for (int64_t tap = 0; tap < shape.taps; ++tap) {
    for (int64_t channel = 0; channel < shape.channels; ++channel, line += shape.panel_width) {
      const int64_t row = start + tap * shape.tap_stride + channel * shape.channel_stride;
      if (verbatim) {
        std::memcpy(line, static_cast<const char*>(source.weights) + row * 4, static_cast<size_t>(count) * 4);
      } else {
        for (int64_t i = 0; i < count; ++i) line[i] = element(source.weights, row + i * shape.column_stride) * panel[i];
      }
    }
  }

  for (int64_t i = 0; i < count; ++i) {
    const int64_t at = source.bias_count == 1 ? 0 : output_of(i);
    const double bias = source.bias != nullptr ? element(source.bias, at) * factors.bias : 0;
    panel[i] = static_cast<float>(bias * scale_of(i) + factors.affine.shift_of(output_of(i)));
  }
}

Dims packed_dims(const WeightShape& shape) {
  return {shape.matrices, shape.panels(), shape.depth() + 1, shape.panel_width};
}

void pack(const Context& context, const WeightShape& shape, const Source& source, const WeightFactors& factors,
          float* panels) {
  context.parallel_for(shape.matrices * shape.panels(), static_cast<double>(shape.panel_size()),
                       [&](int64_t begin, int64_t end, int64_t) {
                         for (int64_t i = begin; i < end; ++i)
                           pack_panel(shape, source, factors, i, panels + i * shape.panel_size());
                       });
}

}  // namespace

Weights::Weights(Builder& builder, ValueId weights, ValueId bias, WeightFactors factors, Describe describe)
    : value_(weights), describe_(std::move(describe)) {
  const GraphView graph = builder.graph();
  if (!graph.is_constant(weights) || (bias != kNoValue && !graph.is_constant(bias))) {
    weights_ = builder.read_unaligned(weights);
    bias_ = builder.read(bias);
    factors_ = std::move(factors);
    return;
  }
  const WeightShape shape = describe_(graph.dims(weights));
  Source source{graph.value(weights).data, nullptr, 0};
  if (bias != kNoValue) source = {source.weights, graph.value(bias).data, element_count(graph.dims(bias))};
  const auto id = [&](ValueId value) {
    return value != kNoValue ? static_cast<int64_t>(graph.value(value).constant_id) : -1;
  };
  Packings::Key key{{id(weights), id(bias), shape.matrices, shape.taps, shape.channels, shape.columns, shape.tap_stride,
                     shape.channel_stride, shape.column_stride, shape.grouped ? 1 : 0, shape.panel_width},
                    {factors.weights, factors.bias}};
  for (const auto* list : {&factors.affine.scale, &factors.affine.shift})
    key.second.insert(key.second.end(), list->begin(), list->end());
  packed_ = builder.context().packings().get(
      std::move(key), sdk::byte_count(TENON_F32, packed_dims(shape)),
      [&](std::byte* to) { pack(builder.context(), shape, source, factors, reinterpret_cast<float*>(to)); });
}

float* Weights::reserve(const Frame& frame, Scratch& scratch) const {
  return packed_ ? nullptr : scratch.take<float>(packed_dims(shape(frame)));
}

const float* Weights::panels(const Frame& frame, float* reserved) const {
  if (packed_) return packed_->data<float>();
  pack(frame, shape(frame), {frame.data(weights_), frame.data(bias_), bias_ ? frame.count(bias_) : 0}, factors_,
       reserved);
  return reserved;
}

}  // namespace tenon::cpu
