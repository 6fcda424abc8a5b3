// Matrix products, convolution and pooling. Results have their channels last.
#include "op_table.hpp"
#include "product.hpp"
#include "weights.hpp"

namespace tenon::gpu {
namespace {

// One invocation visits every tap of a depthwise or pooling window.
constexpr int64_t kMostTaps = 8192;

Dims joined(std::initializer_list<DimsView> parts) {
  Dims all;
  for (const DimsView part : parts) all.append(part);
  return all;
}

DimsView batch_of(DimsView dims) { return dims.first(dims.size() > 2 ? dims.size() - 2 : 0); }

// ---- MatMul and Gemm

Tensor record_mat_mul(Frame& frame, NodeView node, const Linear& linear, bool transpose_a) {
  Tensor a = frame.get(node.input(0));
  if (transpose_a) a = a.moved(0, 1);
  if (a.rank() == 1) a = reshape(frame, a, Dims{1, a.dims[0]});
  const Tensor b = linear.weights(frame);
  Dims b_batch = batch_of(frame.dims(node.input(1)));
  // With one matrix on the right, the whole batch is one tall matrix on the left.
  if (b.dims[0] == 1) {
    b_batch = {};
    a = reshape(frame, a, Dims{element_count(DimsView(a.dims).first(a.rank() - 1)), a.dims.back()});
  }
  a = in_vectors(frame, a);
  const size_t row_axis = a.rank() - 2;
  const Dims dims = joined({sdk::broadcast_shape(batch_of(a.dims), b_batch), Dims{a.dims[row_axis], b.dims[2]}});
  const Tensor bias = linear.bias(frame, b);
  const Tensor residual = linear.residual(frame);
  const Tensor y =
      multiply(frame, {.dims = dims,
                       .a = {a.storage, a.dtype, a.offset, batch_of(a.dims), batch_of(a.strides)},
                       .geometry = Geometry::of_rows(a.dims[row_axis], a.strides[row_axis]),
                       .channels = a.dims.back(),
                       .b = {b.storage, b.dtype, b.offset, joined({b_batch, DimsView(b.dims).last(2)}),
                             joined({b.narrowed(1, 0, 1).narrowed(2, 0, 1).viewed_as(b_batch).value().strides,
                                     DimsView(b.strides).last(2)})},
                       .b_is_half = linear.is_half(),
                       .bias = bias ? bias.viewed_as(Dims{1, dims.back()}).value() : bias,
                       .residual = residual ? reshape(frame, residual, dims) : residual,
                       .activation = linear.fused_activation(frame)});
  return linear.finish(frame, reshape(frame, y, frame.dims(node.output())));
}

void build_mat_mul(Builder& builder, NodeView node) {
  const bool is_gemm = node.op() == "Gemm";
  const bool transpose_b = is_gemm && node.integer("transB") != 0;
  const DimsView b = builder.graph().dims(node.input(1));
  const auto arrange = [transpose_b](Recorder& recorder, Tensor weights) {
    if (transpose_b) weights = weights.moved(0, 1);
    const int64_t columns = weights.rank() > 1 ? weights.dims.back() : 1;
    const int64_t depth = weights.dims[weights.rank() > 1 ? weights.rank() - 2 : 0];
    return reshape(recorder, weights, Dims{element_count(batch_of(weights.dims)), 1, depth, columns});
  };
  const Linear linear(builder, {.node = node,
                                .arrange = arrange,
                                .channels = {b.size() < 2 ? sdk::kUnknown : b[b.size() - (transpose_b ? 2 : 1)], -1},
                                .weight_factor = is_gemm ? node.real("alpha") : 1,
                                .bias_factor = is_gemm ? node.real("beta") : 1});
  builder.read(node.input(0));
  builder.compute(linear.result(), [=](Frame& frame) {
    return record_mat_mul(frame, node, linear, is_gemm && node.integer("transA") != 0);
  });
}

// The lowering of any other Gemm costs little, since its transposes are views.
std::string check_gemm(GraphView graph, NodeView node) {
  const ValueId c = node.input(2);
  const bool is_bias = c == kNoValue || (graph.is_constant(c) && (graph.rank(c) < 2 || graph.dims(c)[0] == 1));
  return graph.is_constant(node.input(1)) && is_bias ? only_f32(graph, node)
                                                     : "B is not constant, or C is no constant bias";
}

// ---- Windows

// [batch, channels, spatial...] from [batch * spatial, channels...].
Tensor with_channels_second(Frame& frame, const Tensor& pixels, DimsView dims) {
  return reshape(frame, pixels, joined({dims.first(1), dims.subspan(2), dims.subspan(1, 1)})).moved(dims.size() - 1, 1);
}

Tensor record_window(Frame& frame, NodeView node, DimsView kernel, int kind, const Linear* linear) {
  const DimsView dims = frame.dims(node.output());
  const Tensor x = in_vectors(frame, frame.get(node.input(0)).moved(1, dims.size() - 1));
  const Geometry geometry{sdk::sliding_window(node, frame.dims(node.input(0)).subspan(2), kernel), x.strides};
  if (geometry.taps() > kMostTaps) sdk::unsupported("a window has more than ", kMostTaps, " taps");
  const int64_t vectors = ceil_div<int64_t>(dims[1], 4);
  const Tensor y = frame.allocate(TENON_F32, Dims{element_count(dims) / dims[1], 4 * vectors});
  const Activation activation = linear != nullptr ? linear->fused_activation(frame) : Activation();

  Launch launch(variant("window"));
  geometry.describe(launch, activation);
  launch.set(1, {y.count() / 4});
  launch.set(OWN + 32, {vectors, x.offset / 4, kind == WINDOW_MEAN ? node.integer("count_include_pad") : 0});
  launch.kernel.constants[0] = kind + 4 * activation.op;
  launch.inputs[0] = x.storage;
  if (linear != nullptr) {
    const Tensor weights = linear->weights(frame);
    const Tensor bias = linear->bias(frame, weights);
    launch.set(OWN + 35, {weights.offset / 4, weights.strides[1] / 4, bias ? bias.offset / 4 : -1});
    launch.inputs = {x.storage, weights.storage, bias.storage, kNoStorage};
  }
  launch.result = y.storage;
  launch.cover_elements(kFlopsPerAccess * static_cast<double>(geometry.taps() + 2));
  frame.launch(launch);
  return with_channels_second(frame, y.narrowed(1, 0, dims[1]), dims);
}

Tensor record_conv(Frame& frame, NodeView node, const Linear& linear) {
  const DimsView input = frame.dims(node.input(0));
  const DimsView dims = frame.dims(node.output());
  const size_t last = dims.size() - 1;
  const int64_t groups = node.integer("group");
  const int64_t pixels = element_count(dims) / dims[1];
  const Tensor channels_last = frame.get(node.input(0)).moved(1, last);
  const Tensor x =
      in_vectors(frame, reshape(frame, channels_last,
                                joined({DimsView(channels_last.dims).first(last), Dims{groups, input[1] / groups}})));
  const Tensor b = linear.weights(frame);
  Tensor residual = linear.residual(frame);
  if (residual) residual = reshape(frame, residual.moved(1, last), Dims{pixels, groups, b.dims[2]}).moved(1, 0);
  const Tensor y = multiply(
      frame,
      {.dims = {groups, pixels, b.dims[2]},
       .order = {1, 0, 2},
       .a = {x.storage, x.dtype, x.offset, {groups}, {x.strides[last]}},
       .geometry = {sdk::sliding_window(node, input.subspan(2), frame.dims(node.input(1)).subspan(2)), x.strides},
       .channels = x.dims.back(),
       .b = b,
       .b_is_half = linear.is_half(),
       .bias = linear.bias(frame, b),
       .residual = residual,
       .activation = linear.fused_activation(frame)});
  return linear.finish(frame, with_channels_second(frame, y.moved(0, 1), dims));
}

void build_conv(Builder& builder, NodeView node) {
  const DimsView filters = builder.graph().dims(node.input(1));
  const int64_t groups = node.integer("group");
  const int64_t count = filters.empty() ? sdk::kUnknown : filters[0];
  const bool depthwise = groups > 1 && count == groups && filters[1] == 1;
  const auto arrange = [=](Recorder& recorder, const Tensor& weights) {
    const int64_t taps = element_count(DimsView(weights.dims).subspan(2));
    if (depthwise) return reshape(recorder, weights, Dims{1, 1, groups, taps}).moved(2, 3);
    return reshape(recorder, weights, Dims{groups, weights.dims[0] / groups, weights.dims[1], taps})
        .permuted(Dims{0, 3, 2, 1});
  };
  const Linear linear(
      builder, {.node = node, .arrange = arrange, .channels = {count, 1}, .grouped = true, .is_product = !depthwise});
  builder.read(node.input(0));
  builder.compute(linear.result(), [=](Frame& frame) {
    if (!depthwise) return record_conv(frame, node, linear);
    return record_window(frame, node, frame.dims(node.input(1)).subspan(2), WINDOW_DEPTHWISE, &linear);
  });
}

void build_pool(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    return record_window(frame, node, node.integers("kernel_shape"), node.op() == "MaxPool" ? WINDOW_MAX : WINDOW_MEAN,
                         nullptr);
  });
}

std::string check_window(GraphView graph, NodeView node) {
  if (graph.rank(node.output()) > static_cast<int64_t>(kMostWindowAxes) + 2)
    return "there are more than 3 spatial axes";
  if (node.op() != "Conv" && element_count(node.integers("kernel_shape")) > kMostTaps) return "the window is too large";
  return node.output(1) != kNoValue ? "the indices are wanted too" : only_f32(graph, node);
}

}  // namespace

void add_linear_ops(OpTable& table) {
  table["MatMul"] = {13, only_f32, build_mat_mul};
  table["Gemm"] = {13, check_gemm, build_mat_mul};
  table["Conv"] = {22, check_window, build_conv};
  table["MaxPool"] = {22, check_window, build_pool};
  table["AveragePool"] = {22, check_window, build_pool};
}

}  // namespace tenon::gpu
