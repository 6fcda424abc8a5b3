#include "ops/layer_weights.hpp"

#include <utility>

#include "kernels/chain.hpp"
#include "kernels/vectorize.hpp"

namespace tenon::gpu {
namespace {

int64_t padded(int64_t count) { return sdk::round_up<int64_t>(count, 4); }

// Eight halves are read at once. Rows that lie a multiple of a kilobyte apart would fight over the same cache sets and
// memory channels.
int64_t row_pitch(int64_t columns) {
  const auto whole = sdk::round_up<int64_t>(columns, 8);
  return whole % 256 == 0 ? whole + 16 : whole;
}

// One node's constant weights.
struct Part {
  Tensor view;  // [matrices, taps, channels, columns]
  ValueId value = kNoValue;
  const void* data = nullptr;
  std::vector<float> scales;  // by matrix and column
  std::vector<float> biases;  // the same, but for one matrix unless the node is grouped; empty if there are none

  // Writes the columns of one row. Returns where they end.
  float* write_row(int64_t matrix, int64_t tap, int64_t channel, float* to) const {
    if (view.dtype() == TENON_F32) return write_row_of<float>(matrix, tap, channel, to);
    return view.dtype() == TENON_F16 ? write_row_of<sdk::F16>(matrix, tap, channel, to)
                                     : write_row_of<sdk::BF16>(matrix, tap, channel, to);
  }

  template <class Stored>
  float* write_row_of(int64_t matrix, int64_t tap, int64_t channel, float* to) const {
    int64_t from = matrix * view.strides[0] + tap * view.strides[1] + channel * view.strides[2];
    const float* scale = scales.data() + matrix * view.dims[3];
    for (int64_t i = 0; i < view.dims[3]; ++i, from += view.strides[3])
      to[i] = sdk::convert<float>(sdk::load<Stored>(data, static_cast<size_t>(from))) * scale[i];
    return to + view.dims[3];
  }
};

Part part_of(Builder& builder, const LinearNode& linear, const sdk::ChannelAffine& affine) {
  const GraphView graph = builder.graph();
  const DimsView dims = graph.dims(linear.node.input(1));
  Recorder unused(builder.gpu());  // a dense tensor needs no copy
  Part part{linear.arrange(unused, {kNoStorage, graph.dtype(linear.node.input(1)), 0, dims, sdk::dense_strides(dims)}),
            linear.node.input(1), graph.value(linear.node.input(1)).data};
  const int64_t columns = part.view.dims[3];
  const int64_t outputs = (linear.grouped ? part.view.dims[0] : 1) * columns;
  for (int64_t i = 0; i < part.view.dims[0] * columns; ++i)
    part.scales.push_back(static_cast<float>(linear.weight_factor * affine.scale_of(i % outputs)));
  const ValueId bias = linear.bias_factor != 0 ? linear.node.input(2) : kNoValue;
  for (int64_t i = 0; i < outputs && (bias != kNoValue || !affine.scale.empty()); ++i) {
    const auto at = static_cast<size_t>(graph.is_constant_scalar(bias) ? 0 : i);
    const double given = bias != kNoValue ? linear.bias_factor * graph.constant_at<double>(bias, at) : 0;
    part.biases.push_back(static_cast<float>(given * affine.scale_of(i) + affine.shift_of(i)));
  }
  return part;
}

// Calls `take` with each packed row.
template <class Take>
void for_each_row(std::span<const Part> parts, int64_t pitch, const Take& take) {
  const Dims& dims = parts[0].view.dims;
  std::vector<float> row(static_cast<size_t>(pitch));
  for (int64_t matrix = 0; matrix < dims[0]; ++matrix) {
    for (int64_t tap = 0; tap < dims[1]; ++tap) {
      for (int64_t channel = 0; channel < padded(dims[2]); ++channel) {
        float* next = row.data();
        for (const Part& part : parts.first(channel < dims[2] ? parts.size() : 0))
          next = part.write_row(matrix, tap, channel, next);
        std::fill(next, row.data() + pitch, 0.0F);
        take(row);
      }
    }
  }
}

// Rounding must lose no more than f16's own precision, so the largest weight is neither beyond its range nor tiny.
bool suits_f16(const Part& part) {
  float largest = 0;
  for_each_row({&part, 1}, part.view.dims[3], [&](const std::vector<float>& row) {
    for (const float weight : row) largest = std::max(largest, std::abs(weight));
  });
  return largest <= 65504 && largest >= 1e-3F;
}

// Half floats stay as they are, unless a factor has been folded into them.
ElementType type_to_pack(Builder& builder, const LinearNode& linear, const Part& part) {
  if (!linear.is_product) return TENON_F32;
  if (part.view.dtype() != TENON_F32 && std::ranges::count(part.scales, 1.0F) == std::ssize(part.scales))
    return part.view.dtype() == TENON_F16 ? ElementType::real(true) : TENON_BF16;
  return ElementType::real(may_be_half(builder.gpu().options(), builder.graph(), linear.node.output()) &&
                           suits_f16(part));
}

template <class Stored>
WeightBatch::Source source_of(const std::vector<Part>& parts, int64_t pitch) {
  return [=](const WeightBatch::Take& take) {
    std::vector<Stored> stored(static_cast<size_t>(pitch));
    for_each_row(parts, pitch, [&](const std::vector<float>& row) {
      std::ranges::transform(row, stored.begin(), sdk::convert<Stored, float>);
      take(std::as_bytes(std::span(stored)));
    });
  };
}

Constant pack_weights(Builder& builder, const std::vector<Part>& parts, int64_t columns, ElementType type) {
  const Dims& dims = parts[0].view.dims;
  const int64_t pitch = row_pitch(columns);
  std::string key = "packed";
  std::vector<ValueId> from;
  for (const Part& part : parts) {
    from.push_back(part.value);
    key += sdk::concat(' ', builder.graph().value(part.value).constant_id);
    key += sdk::concat(DimsView(part.view.dims), DimsView(part.view.strides), format_of({.type = type}), ' ');
    key.append(reinterpret_cast<const char*>(part.scales.data()), part.scales.size() * sizeof(float));
  }
  const auto source = type.is_half               ? source_of<sdk::F16>(parts, pitch)
                      : type.dtype == TENON_BF16 ? source_of<sdk::BF16>(parts, pitch)
                                                 : source_of<float>(parts, pitch);
  return builder.add_constant(key, type, Dims{dims[0], dims[1] * padded(dims[2]), pitch}, source, std::move(from));
}

Constant pack_biases(Builder& builder, std::span<const Part> parts, int64_t matrices, int64_t columns) {
  if (std::ranges::all_of(parts, [](const Part& part) { return part.biases.empty(); })) return {};
  std::vector<float> biases(static_cast<size_t>(matrices * padded(columns)));
  int64_t start = 0;
  for (const Part& part : parts) {
    const int64_t own = part.view.dims[3];
    for (int64_t i = 0; i < std::ssize(part.biases); ++i)
      biases[static_cast<size_t>(i / own * padded(columns) + start + i % own)] = part.biases[static_cast<size_t>(i)];
    start += own;
  }
  return builder.add_reals(Dims{matrices, 1, padded(columns)}, std::move(biases));
}

}  // namespace

Constant pack_unchanged(Builder& builder, const LinearNode& linear) {
  const Part part = part_of(builder, linear, {});
  const ElementType type = type_to_pack(builder, linear, part);
  if (type.is_half && part.view.dtype() == TENON_F32) return {};
  return pack_weights(builder, {part}, part.view.dims[3], type);
}

LayerWeights::LayerWeights(Builder& builder, std::span<const LinearNode> nodes)
    : node_(nodes[0].node), arrange_(nodes[0].arrange) {
  const GraphView graph = builder.graph();
  if (!graph.is_constant(node_.input(1)) || (node_.input(2) != kNoValue && !graph.is_constant(node_.input(2)))) {
    builder.read(node_.input(1));
    builder.read(node_.input(2));
    results_ = {node_.output()};
    return;
  }
  std::vector<Part> parts;
  std::optional<ElementType> type;
  for (const LinearNode& linear : nodes) {
    ValueId& result = results_.emplace_back(linear.node.output());
    const Part& part = parts.emplace_back(
        part_of(builder, linear, sdk::absorb_channel_affine(builder.fusion(), result, linear.channels)));
    columns_ += part.view.dims[3];
    const ElementType own = type_to_pack(builder, linear, part);
    type = type.value_or(own) == own ? own : TENON_F32;
  }
  weights_ = pack_weights(builder, parts, columns_, type.value_or(TENON_F32));
  bias_ = pack_biases(builder, parts, nodes[0].grouped ? parts[0].view.dims[0] : 1, columns_);
}

Tensor LayerWeights::matrices(Frame& frame) const {
  if (weights_) return frame.constant(weights_).narrowed(2, 0, columns_);
  Tensor view = in_vectors(frame, arrange_(frame, frame.get(node_.input(1))), 2);
  view.dims[2] = padded(view.dims[2]);
  const int64_t columns = std::exchange(view.dims[3], padded(view.dims[3]));
  return reshape(frame, view, Dims{view.dims[0], view.dims[1] * view.dims[2], view.dims[3]}).narrowed(2, 0, columns);
}

Tensor LayerWeights::bias(Frame& frame, const Tensor& matrices) const {
  if (bias_) return frame.constant(bias_).narrowed(2, 0, matrices.dims[2]);
  if (weights_ || node_.input(2) == kNoValue) return {};
  return in_vectors(frame, reshape(frame, frame.get(node_.input(2)), Dims{matrices.dims[0], 1, matrices.dims[2]}));
}

}  // namespace tenon::gpu
