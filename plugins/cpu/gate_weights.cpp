#include "gate_weights.hpp"

#include "byte_product.hpp"
#include "elementwise.hpp"
#include "product.hpp"

namespace tenon::cpu {

GateWeights::GateWeights(Builder& builder, ValueId weights, int64_t parts) : value_(weights), parts_(parts) {
  reals_.emplace(builder, weights, kNoValue, WeightFactors{},
                 [parts, panel_width = builder.context().kernels().panel_width](DimsView dims) {
                   return matrix_shape(Dims{dims[0] * parts, dims[1] / parts, dims[2]}, true, panel_width);
                 });
}

bool GateWeights::suits_bytes(GraphView graph, ValueId weights, ValueId scales, ValueId zeros) {
  if (!graph.is_constant(weights) || graph.rank(weights) != 3 || element_count(graph.dims(weights)) == 0) return false;
  const DimsView dims = graph.dims(weights);
  const auto is_list = [&](ValueId value) {
    return graph.is_constant(value) && (std::ranges::equal(graph.dims(value), Dims{dims[0]}) ||
                                        std::ranges::equal(graph.dims(value), Dims{dims[0], dims[2]}));
  };
  return dims[1] <= ByteWeights::kMostTerms && is_list(scales) && is_list(zeros);
}

GateWeights::GateWeights(Builder& builder, ValueId weights, ValueId scales, ValueId zeros) : value_(weights) {
  const GraphView graph = builder.graph();
  const WeightShape shape = matrix_shape(graph.dims(weights), false, builder.context().kernels().panel_width);
  bytes_.emplace(builder, weights, zeros, shape, 1);
  const int64_t outputs = shape.matrices * shape.columns;
  for (int64_t i = 0, each = outputs / element_count(graph.dims(scales)); i < outputs; ++i)
    scales_.push_back(graph.constant_at<float>(scales, static_cast<size_t>(i / each)));
  no_biases_.resize(static_cast<size_t>(shape.columns + kMostPanelWidth));
  no_shifts_.resize(no_biases_.size());
}

// A list of scales, the codes, and those widened.
int64_t GateWeights::scratch_bytes(int64_t rows) const {
  if (!bytes_) return 0;
  const int64_t codes = sdk::round_up<int64_t>(element_count(Dims{rows, bytes_->shape().channels}) + 4, 64);
  return sdk::round_up<int64_t>(4 * std::ssize(no_shifts_), 64) + codes * (1 + 4 / bytes_->multiplier().per_word);
}

void GateWeights::multiply_rounded(const Context& context, const Factors& factors) const {
  const Kernels& kernels = context.kernels();
  const WeightShape& shape = bytes_->shape();
  const int64_t count = factors.rows * shape.channels;
  auto* scales = reinterpret_cast<float*>(factors.scratch);
  auto* codes = reinterpret_cast<uint8_t*>(factors.scratch) + sdk::round_up<int64_t>(4 * std::ssize(no_shifts_), 64);
  const Quantization how = quantize_to_fit(context, factors.x, codes, count);
  if (bytes_->multiplier().per_word != 4) {
    uint8_t* widened = codes + sdk::round_up<int64_t>(count + 4, 64);
    kernels.widen_bytes(std::exchange(codes, widened), count, widened);
  }
  kernels.arithmetic(Arithmetic::kMultiply, {scales_.data() + factors.direction * shape.columns, 1}, {&how.scale},
                     scales, {1, shape.columns});
  std::fill_n(scales + shape.columns, kMostPanelWidth, 0.0F);
  const int64_t run = 0;
  multiply_bytes(context, {codes, Loop(Dims{factors.rows}, {Dims{1}, Dims{shape.channels}}), {&run, 1}, how.zero},
                 *bytes_, factors.direction, 1,
                 {.biases = no_biases_.data(),
                  .scales = scales,
                  .shifts = no_shifts_.data(),
                  .reals = factors.sums,
                  .stride = shape.columns});
}

void GateWeights::multiply(const Context& context, const Panels& panels, const Factors& factors) const {
  if (!reals_) return multiply_rounded(context, factors);
  const WeightShape& shape = panels.shape;
  const Segment whole{0, shape.depth()};
  cpu::multiply(context, {.left = matrix_rows(factors.x, factors.rows, whole),
                          .shape = shape,
                          .panels = panels.data +
                                    (factors.direction * parts_ + factors.part) * shape.panels() * shape.panel_size(),
                          .target = {factors.sums + factors.part * shape.columns},
                          .target_stride = parts_ * shape.columns,
                          .is_backward = factors.is_backward});
}

}  // namespace tenon::cpu
