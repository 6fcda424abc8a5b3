#include "weights.hpp"

namespace tenon::cpu {
namespace {

// Both may be at any alignment.
struct Source {
  const void* weights;
  const void* bias;  // may be NULL
  int64_t bias_count;
  tenon_dtype dtype = TENON_F32;  // of the weights
};

float element(const void* data, int64_t index) { return sdk::load<float>(data, static_cast<size_t>(index)); }

// The panel's columns of half floats as f32, with a shape that describes them there.
WeightShape widen_columns(const Kernels& kernels, WeightShape shape, const char* columns, bool is_bf16, int64_t count,
                          float* wide) {
  if (shape.column_stride != 1 || shape.channel_stride == 1) {
    kernels.widen(columns, is_bf16, wide, count * shape.depth());
    return shape;
  }
  for (int64_t row = 0; row < shape.channels; ++row)
    kernels.widen(columns + row * shape.channel_stride * 2, is_bf16, wide + row * count, count);
  shape.channel_stride = count;
  return shape;
}

void pack_panel(const Kernels& kernels, const WeightShape& shape, const Source& source, const WeightFactors& factors,
                int64_t index, float* panel) {
  const int64_t matrix = index / shape.panels();
  const int64_t first = index % shape.panels() * shape.panel_width;
  const int64_t count = std::min(shape.panel_width, shape.columns - first);
  const int64_t start = matrix * shape.depth() * shape.columns + first * shape.column_stride;
  if (count < shape.panel_width) std::fill_n(panel, shape.panel_size(), 0.0F);

  // The bias line holds each column's scale until the other lines are done.
  const auto output_of = [&](int64_t column) { return (shape.grouped ? matrix * shape.columns : 0) + first + column; };
  const auto scale_of = [&](int64_t column) { return factors.affine.scale_of(output_of(column)); };
  for (int64_t i = 0; i < count; ++i) panel[i] = static_cast<float>(factors.weights * scale_of(i));
  float* lines = panel + shape.panel_width;
  const auto* columns =
      static_cast<const char*>(source.weights) + start * static_cast<int64_t>(sdk::dtype_size(source.dtype));
  if (source.dtype == TENON_F32) {
    copy_lines(kernels, shape, columns, count, lines);
  } else {
    const bool is_bf16 = source.dtype == TENON_BF16;
    const int64_t size = shape.depth() * shape.panel_width;
    std::vector<float> wide(static_cast<size_t>(2 * size));
    const WeightShape there = widen_columns(kernels, shape, columns, is_bf16, count, wide.data());
    copy_lines(kernels, there, wide.data(), count, shape.coding.bits != 0 ? wide.data() + size : lines);
    if (shape.coding.bits != 0) kernels.narrow(wide.data() + size, is_bf16, lines + shape.panel_width, size);
  }
  if (shape.coding.bits != 0) {
    std::copy_n(panel, count, lines);
  } else if (!std::all_of(panel, panel + count, [](float scale) { return scale == 1; })) {
    kernels.arithmetic(Arithmetic::kMultiply, {lines, 1, shape.panel_width}, {panel, 1}, lines,
                       {shape.depth(), shape.panel_width});
  }

  for (int64_t i = 0; i < count; ++i) {
    const int64_t at = source.bias_count == 1 ? 0 : output_of(i);
    const double bias = source.bias != nullptr ? element(source.bias, at) * factors.bias : 0;
    panel[i] = static_cast<float>(bias * scale_of(i) + factors.affine.shift_of(output_of(i)));
  }
}

// Packs it as floats, and then rounds those and puts the lines together in pairs.
void pack_bf16_panel(const Kernels& kernels, const WeightShape& shape, const Source& source,
                     const WeightFactors& factors, int64_t index, float* panel) {
  const WeightShape wide = shape.in_bf16(false);
  std::vector<float> floats(static_cast<size_t>(wide.panel_size()));
  pack_panel(kernels, wide, source, factors, index, floats.data());
  const int64_t width = shape.panel_width;
  float* line = std::copy_n(floats.begin(), width, panel);
  std::array<float, 2 * kMostPanelWidth> pairs{};
  for (int64_t tap = 0; tap < shape.taps; ++tap) {
    for (int64_t channel = 0; channel < shape.channels; channel += 2, line += width) {
      const float* from = floats.data() + (1 + tap * shape.channels + channel) * width;
      for (int64_t i = 0; i < width; ++i) {
        pairs[2 * i] = from[i];
        pairs[2 * i + 1] = channel + 1 < shape.channels ? from[width + i] : 0;
      }
      kernels.floats_to_bf16(pairs.data(), 2 * width, line);
    }
  }
}

Dims packed_dims(const WeightShape& shape) { return {shape.matrices, shape.panels(), shape.panel_size()}; }

void pack(const Context& context, const WeightShape& shape, const Source& source, const WeightFactors& factors,
          float* panels) {
  const auto pack_one = shape.per_word == 1 ? pack_panel : pack_bf16_panel;
  context.parallel_for(shape.matrices * shape.panels(), static_cast<double>(shape.panel_size()),
                       [&](int64_t begin, int64_t end, int64_t) {
                         for (int64_t i = begin; i < end; ++i)
                           pack_one(context.kernels(), shape, source, factors, i, panels + i * shape.panel_size());
                       });
}

// Each column is contiguous, by channel and then by tap. A few of its elements at a time are turned into lines.
void copy_filters(const Kernels& kernels, const WeightShape& shape, const char* columns, int64_t count, float* lines) {
  constexpr int64_t kSide = kMostPanelWidth;
  std::array<float, kSide * kSide> turned;  // NOLINT(*-member-init): written before it is read
  for (int64_t left = 0; left < count; left += kSide) {
    const int64_t width = std::min(kSide, count - left);
    for (int64_t first = 0, tap = 0, channel = 0; first < shape.depth(); first += kSide) {
      const int64_t length = std::min(kSide, shape.depth() - first);
      kernels.transpose(columns + (left * shape.column_stride + first) * 4, shape.column_stride, turned.data(), kSide,
                        {width, length});
      for (int64_t i = 0; i < length; ++i) {
        std::copy_n(turned.data() + i * kSide, width,
                    lines + (tap * shape.channels + channel) * shape.panel_width + left);
        if (++tap == shape.taps) tap = 0, ++channel;
      }
    }
  }
}

}  // namespace

WeightShape filter_shape(DimsView dims, int64_t groups, int64_t panel_width) {
  const int64_t taps = element_count(dims.subspan(2));
  return {.matrices = groups,
          .taps = taps,
          .channels = dims[1],
          .columns = dims[0] / groups,
          .tap_stride = 1,
          .channel_stride = taps,
          .column_stride = dims[1] * taps,
          .grouped = true,
          .panel_width = panel_width};
}

// A vector counts as a column.
WeightShape matrix_shape(DimsView dims, bool transposed, int64_t panel_width) {
  const size_t batch_rank = dims.size() > 1 ? dims.size() - 2 : 0;
  const int64_t height = dims[batch_rank];
  const int64_t width = dims.size() > 1 ? dims.back() : 1;
  return {.matrices = element_count(dims.first(batch_rank)),
          .channels = transposed ? width : height,
          .columns = transposed ? height : width,
          .channel_stride = transposed ? 1 : width,
          .column_stride = transposed ? width : 1,
          .panel_width = panel_width};
}

void copy_lines(const Kernels& kernels, const WeightShape& shape, const void* columns, int64_t count, float* lines) {
  const auto* bytes = static_cast<const char*>(columns);
  if (shape.taps != 1) return copy_filters(kernels, shape, bytes, count, lines);
  if (shape.channel_stride == 1)
    return kernels.transpose(columns, shape.column_stride, lines, shape.panel_width, {count, shape.channels});
  for (int64_t row = 0; row < shape.channels; ++row, lines += shape.panel_width) {
    if (shape.column_stride == 1) {
      std::memcpy(lines, bytes + row * shape.channel_stride * 4, static_cast<size_t>(count) * 4);
    } else {
      for (int64_t i = 0; i < count; ++i)
        lines[i] = element(columns, row * shape.channel_stride + i * shape.column_stride);
    }
  }
}

void pack_matrix(const Kernels& kernels, const WeightShape& shape, const float* matrix, float* panels) {
  for (int64_t first = 0; first < shape.columns; first += shape.panel_width, panels += shape.panel_size()) {
    std::fill_n(panels, shape.panel_width, 0.0F);
    copy_lines(kernels, shape, matrix + first * shape.column_stride, std::min(shape.panel_width, shape.columns - first),
               panels + shape.panel_width);
  }
}

std::vector<int64_t> WeightShape::key(GraphView graph, std::initializer_list<ValueId> constants) const {
  std::vector<int64_t> words{
      matrices,    taps,     channels,      columns,     tap_stride,   channel_stride,  column_stride,
      panel_width, per_word, element_bytes, coding.bits, coding.block, grouped ? 1 : 0, coding.codes_offset()};
  for (const ValueId value : constants)
    words.push_back(value != kNoValue ? static_cast<int64_t>(graph.value(value).constant_id) : -1);
  return words;
}

std::vector<double> WeightFactors::key() const {
  std::vector<double> numbers{weights, bias};
  for (const auto* list : {&affine.scale, &affine.shift}) numbers.insert(numbers.end(), list->begin(), list->end());
  return numbers;
}

// A lowering may count on every bit.
bool Weights::may_round(const Builder& builder, NodeView node, ValueId bias) {
  const GraphView graph = builder.graph();
  return builder.context().settings().uses_bf16 && *node.abi()->part_of == '\0' && graph.is_constant(node.input(1)) &&
         element_count(graph.dims(node.input(1))) != 0 && (bias == kNoValue || graph.is_constant(bias));
}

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
  Source source{graph.value(weights).data, nullptr, 0, graph.dtype(weights)};
  if (bias != kNoValue)
    source = {source.weights, graph.value(bias).data, element_count(graph.dims(bias)), source.dtype};
  packed_ = builder.packed(
      {shape.key(graph, {weights, bias}), factors.key()}, sdk::byte_count(TENON_F32, packed_dims(shape)),
      [&](std::byte* to) { pack(builder.context(), shape, source, factors, reinterpret_cast<float*>(to)); });
  builder.context().done_reading(graph, weights);
}

Slot Weights::as_given() const {
  const bool is_plain =
      !bias_ && factors_.weights == 1 && factors_.affine.scale.empty() && factors_.affine.shift.empty();
  return is_plain ? weights_ : Slot();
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
