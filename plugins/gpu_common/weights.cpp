#include "weights.hpp"

#include "op_table.hpp"

namespace tenon::gpu {
namespace {

int64_t padded(int64_t count) { return sdk::round_up<int64_t>(count, 4); }

// Rows that lie a multiple of a kilobyte apart would fight over the same cache sets and memory channels.
int64_t row_pitch(int64_t columns) { return padded(columns) + (padded(columns) % 256 == 0 ? 16 : 0); }

// `view` is [matrices, taps, channels, columns], and `scale(matrix, column)` multiplies each weight.
template <class Scale>
std::vector<float> packed(const Tensor& view, const void* source, const Scale& scale) {
  const int64_t channels = padded(view.dims[2]);
  const int64_t columns = row_pitch(view.dims[3]);
  std::vector<float> result(static_cast<size_t>(view.dims[0] * view.dims[1] * channels * columns));
  std::vector<float> scales(static_cast<size_t>(view.dims[3]));
  for (int64_t matrix = 0; matrix < view.dims[0]; ++matrix) {
    for (size_t i = 0; i < scales.size(); ++i) scales[i] = static_cast<float>(scale(matrix, static_cast<int64_t>(i)));
    for (int64_t tap = 0; tap < view.dims[1]; ++tap) {
      for (int64_t channel = 0; channel < view.dims[2]; ++channel) {
        int64_t from = matrix * view.strides[0] + tap * view.strides[1] + channel * view.strides[2];
        float* line = result.data() + ((matrix * view.dims[1] + tap) * channels + channel) * columns;
        for (size_t i = 0; i < scales.size(); ++i, from += view.strides[3])
          line[i] = sdk::load<float>(source, static_cast<size_t>(from)) * scales[i];
      }
    }
  }
  return result;
}

// Rounding must lose no more than f16's own precision, so the largest weight is neither beyond its range nor tiny.
bool suits_f16(std::span<const float> weights) {
  float largest = 0;
  for (const float weight : weights) largest = std::max(largest, std::abs(weight));
  return largest <= 65504 && largest >= 1e-3F;
}

}  // namespace

Linear::Linear(Builder& builder, const LinearNode& linear)
    : node_(linear.node), arrange_(linear.arrange), result_(node_.output()) {
  const GraphView graph = builder.graph();
  sdk::Fusion& fusion = builder.fusion();
  if (graph.is_constant(node_.input(1)) && (node_.input(2) == kNoValue || graph.is_constant(node_.input(2)))) {
    pack(builder, linear, sdk::absorb_channel_affine(fusion, result_, linear.channels));
  } else {
    builder.read(node_.input(1));
    builder.read(node_.input(2));
  }
  if (const auto next = fusion.sole_reader(result_); next && linear.is_product && sdk::is_addition(*next)) {
    if (const ValueId other = sdk::other_input(*next, result_); builder.is_ready(other)) {
      residual_ = builder.read(other);
      result_ = fusion.absorb(*next);
    }
  }
  const std::optional<NodeView> next = fusion.sole_reader(result_);
  if (const std::optional<Activation> activation = next ? fusible_activation(graph, *next) : std::nullopt) {
    activation_ = *activation;
    result_ = fusion.absorb(*next);
  }
}

void Linear::pack(Builder& builder, const LinearNode& linear, const sdk::ChannelAffine& affine) {
  const GraphView graph = builder.graph();
  const DimsView dims = graph.dims(node_.input(1));
  Recorder unused(builder.gpu());  // a dense tensor needs no copy
  const Tensor view = arrange_(unused, {kNoStorage, TENON_F32, 0, dims, sdk::dense_strides(dims)});
  const int64_t columns = columns_ = view.dims[3];
  const auto output_of = [&](int64_t matrix, int64_t column) {
    return (linear.grouped ? matrix * columns : 0) + column;
  };
  const std::vector<float> weights =
      packed(view, graph.value(node_.input(1)).data, [&](int64_t matrix, int64_t column) {
        return linear.weight_factor * affine.scale_of(output_of(matrix, column));
      });
  is_half_ = linear.is_product && builder.gpu().options().half_weights && suits_f16(weights);
  const auto write = [&](std::byte* to) {
    if (!is_half_) return static_cast<void>(std::ranges::copy(weights, reinterpret_cast<float*>(to)));
    std::ranges::transform(weights, reinterpret_cast<sdk::F16*>(to), sdk::convert<sdk::F16, float>);
  };
  weights_ = builder.pool().add(TENON_F32, Dims{view.dims[0], view.dims[1] * padded(view.dims[2]), row_pitch(columns)},
                                write, is_half_);

  const ValueId bias = linear.bias_factor != 0 ? node_.input(2) : kNoValue;
  if (bias == kNoValue && affine.scale.empty()) return;
  const Dims bias_dims{linear.grouped ? view.dims[0] : 1, 1, padded(columns)};
  bias_ = builder.pool().add(TENON_F32, bias_dims, [&](std::byte* to) {
    for (int64_t i = 0; i < element_count(bias_dims); ++i) {
      const int64_t output = output_of(i / padded(columns), std::min(i % padded(columns), columns - 1));
      const auto at = static_cast<size_t>(graph.is_constant_scalar(bias) ? 0 : output);
      const double given = bias != kNoValue ? linear.bias_factor * graph.constant_at<double>(bias, at) : 0;
      reinterpret_cast<float*>(to)[i] = static_cast<float>(given * affine.scale_of(output) + affine.shift_of(output));
    }
  });
}

Tensor Linear::weights(Frame& frame) const {
  if (weights_.region.memory != nullptr) return frame.constant(weights_).narrowed(2, 0, columns_);
  Tensor view = in_vectors(frame, arrange_(frame, frame.get(node_.input(1))), 2);
  view.dims[2] = padded(view.dims[2]);
  return reshape(frame, view, Dims{view.dims[0], view.dims[1] * view.dims[2], view.dims[3]});
}

Tensor Linear::bias(Frame& frame, const Tensor& weights) const {
  if (bias_.region.memory != nullptr) return frame.constant(bias_).narrowed(2, 0, weights.dims[2]);
  if (weights_.region.memory != nullptr || node_.input(2) == kNoValue) return {};
  return in_vectors(frame, reshape(frame, frame.get(node_.input(2)), Dims{weights.dims[0], 1, weights.dims[2]}));
}

bool Linear::has_late_residual(const Frame& frame) const {
  return residual_ != kNoValue && !std::ranges::equal(frame.dims(residual_), frame.dims(node_.output()));
}

Tensor Linear::residual(Frame& frame) const { return has_late_residual(frame) ? Tensor() : frame.get(residual_); }

Tensor Linear::finish(Frame& frame, const Tensor& product) const {
  if (!has_late_residual(frame)) return product;
  return Chain(frame, frame.dims(result_))
      .then(OP_ADD, TENON_F32, product, frame.operand(residual_))
      .then(activation_)
      .finish(TENON_F32);
}

}  // namespace tenon::gpu
