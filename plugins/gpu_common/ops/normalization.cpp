// Softmax, LayerNormalization and BatchNormalization. Rows of usual length take one kernel, and others several passes.
#include "folds.hpp"
#include "op_table.hpp"

namespace tenon::gpu {
namespace {

// The most elements of a row that one invocation visits.
constexpr int64_t kMostEach = 1024;

// The kernel for rows of this length, or NULL.
const Variant* row_kernel(const Gpu& gpu, const std::string& family, int64_t length) {
  const Limits& limits = gpu.limits();
  if (length <= (limits.is_cpu ? kMostEach : 16)) return &variant(family + "_serial");
  const Variant& shared = variant(family + (limits.has_subgroups ? "_subgroups" : "_shared"));
  const int64_t lanes = shared.number("LANES");
  return length <= lanes * kMostEach && lanes <= limits.group_size ? &shared : nullptr;
}

// [rows..., length], with contiguous rows.
Tensor as_rows(Frame& frame, const Tensor& x, size_t axis) {
  Dims dims = DimsView(x.dims).first(axis);
  dims.push_back(element_count(DimsView(x.dims).subspan(axis)));
  const std::optional<Tensor> view = x.viewed_as(dims);
  if (view && view->strides.back() == 1) return *view;
  const Tensor dense = frame.allocate(x.dtype, x.dims);
  copy(frame, x, dense);
  return dense.viewed_as(dims).value();
}

// The scale and the bias are rows too, or absent.
Tensor record_rows(Frame& frame, const Variant& kernel, const Tensor& x, const Tensor& scale, const Tensor& bias,
                   float epsilon) {
  Tensor y = frame.allocate(TENON_F32, x.dims);
  Dims rows = x.dims;
  rows.back() = 1;
  Launch launch(kernel);
  launch.walk(rows, {y, x, scale ? scale.broadcast_to(x.dims) : scale, bias ? bias.broadcast_to(x.dims) : bias});
  launch.set(OWN, {x.dims.back(), std::bit_cast<int32_t>(epsilon), bias ? 1 : 0});
  launch.inputs = {x.storage, scale.storage, bias.storage, kNoStorage};
  launch.result = y.storage;
  launch.cover_elements(4 * kFlopsPerAccess * static_cast<double>(x.dims.back()));
  if (kernel.number("LANES") > 1) launch.groups = element_count(rows);
  frame.launch(launch);
  return y;
}

void build_softmax(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    const size_t axis = sdk::normalize_axis(node.integer("axis"), x.rank());
    const size_t last = x.rank() - 1;
    if (const Variant* kernel = row_kernel(frame.gpu(), "softmax", x.dims[axis])) {
      return record_rows(frame, *kernel, as_rows(frame, x.moved(axis, last), last), {}, {}, 0).moved(last, axis);
    }
    const sdk::AxisSet axes = sdk::axis_set(Dims{node.integer("axis")}, x.rank());
    const Tensor weights = Chain(frame, x.dims)
                               .then(OP_SUB, x.dtype, x, fold(frame, x, axes, OP_MAX))
                               .then(OP_EXP, x.dtype, {})
                               .finish(x.dtype);
    return Chain(frame, x.dims).then(OP_DIV, x.dtype, weights, fold(frame, weights, axes, OP_ADD)).finish(x.dtype);
  });
}

Tensor normalize_in_passes(Frame& frame, const Tensor& x, const Tensor& scale, const Tensor& bias, float epsilon) {
  const auto length = static_cast<float>(x.dims.back());
  const sdk::AxisSet axes = sdk::axis_set(Dims{-1}, x.rank());
  const auto mean_of = [&](const Tensor& values) {
    const Tensor sums = fold(frame, values, axes, OP_ADD);
    return Chain(frame, x.dims).then(OP_DIV, x.dtype, sums, length);
  };
  const Tensor centred = mean_of(x).then(OP_SUB, x.dtype, x, {}).finish(x.dtype);
  Chain chain = mean_of(Chain(frame, x.dims).then(OP_MUL, x.dtype, centred, centred).finish(x.dtype));
  chain.then(OP_ADD, x.dtype, {}, epsilon)
      .then(OP_SQRT, x.dtype, {})
      .then(OP_DIV, x.dtype, centred, {})
      .then(OP_MUL, x.dtype, {}, scale);
  if (bias) chain.then(OP_ADD, x.dtype, {}, bias);
  return chain.finish(x.dtype);
}

void build_layer_norm(Builder& builder, NodeView node) {
  for (const ValueId input : node.inputs()) builder.read(input);
  builder.compute(node.output(), [=](Frame& frame) {
    const DimsView dims = frame.dims(node.output());
    const size_t axis = sdk::normalize_axis(node.integer("axis"), dims.size());
    const auto rows_of = [&](size_t input) {
      return node.input(input) == kNoValue ? Tensor()
                                           : as_rows(frame, frame.get(node.input(input)).broadcast_to(dims), axis);
    };
    const Tensor x = rows_of(0);
    const Tensor scale = rows_of(1);
    const Tensor bias = rows_of(2);
    const float epsilon = node.real("epsilon");
    const Variant* kernel = row_kernel(frame.gpu(), "normalize", x.dims.back());
    return reshape(frame,
                   kernel != nullptr ? record_rows(frame, *kernel, x, scale, bias, epsilon)
                                     : normalize_in_passes(frame, x, scale, bias, epsilon),
                   dims);
  });
}

std::string check_layer_norm(GraphView graph, NodeView node) {
  return node.output(1) != kNoValue || node.output(2) != kNoValue ? "the statistics are wanted too"
                                                                  : only_f32(graph, node);
}

std::string check_batch_norm(GraphView graph, NodeView node) {
  return sdk::ChannelAffine::of_batch_norm(graph, node) ? only_f32(graph, node) : "the statistics are not constant";
}

void build_batch_norm(Builder& builder, NodeView node) {
  const sdk::ChannelAffine affine = sdk::ChannelAffine::of_batch_norm(builder.graph(), node).value();
  const auto upload = [&](const std::vector<double>& values) {
    return builder.pool().add(TENON_F32, Dims{std::ssize(values)},
                              [&](std::byte* to) { std::ranges::copy(values, reinterpret_cast<float*>(to)); });
  };
  builder.read(node.input(0));
  builder.compute(node.output(), [node, scale = upload(affine.scale), shift = upload(affine.shift)](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    Dims spread(std::max<size_t>(x.rank() - 1, 1), 1);
    spread[0] = scale.dims[0];
    return Chain(frame, x.dims)
        .then(OP_MUL, x.dtype, x, reshape(frame, frame.constant(scale), spread))
        .then(OP_ADD, x.dtype, {}, reshape(frame, frame.constant(shift), spread))
        .finish(x.dtype);
  });
}

}  // namespace

void add_normalization_ops(OpTable& table) {
  table["Softmax"] = {13, only_f32, build_softmax};
  table["LayerNormalization"] = {17, check_layer_norm, build_layer_norm};
  table["BatchNormalization"] = {15, check_batch_norm, build_batch_norm};
}

}  // namespace tenon::gpu
