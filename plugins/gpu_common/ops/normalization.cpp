// Softmax and the normalisations. They take in a sum before them, and an activation after them.
#include "kernels/lines.hpp"
#include "ops/layer_tail.hpp"

namespace tenon::gpu {
namespace {

void build_softmax(Builder& builder, NodeView node) {
  builder.read(node.input(0));
  builder.compute(node.output(), [=](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    // Small probabilities would vanish in f16.
    return normalize(frame, {LINES_SOFTMAX, x, sdk::axis_set(Dims{node.integer("axis")}, x.rank()),
                             frame.type_for(node.output(), false)});
  });
}

sdk::AxisSet axes_from(size_t first, size_t rank) {
  sdk::AxisSet axes(rank);
  for (size_t i = first; i < rank; ++i) axes[i] = 1;
  return axes;
}

// Sets the lines' axes, and shapes their tensors to suit.
using Arrange = void (*)(Frame& frame, NodeView node, Lines& lines);

void by_trailing_axes(Frame& /*frame*/, NodeView node, Lines& lines) {
  lines.axes = axes_from(sdk::normalize_axis(node.integer("axis"), lines.x.rank()), lines.x.rank());
}

// The channels become two axes: the group, and the channel within it.
void by_groups(Frame& frame, NodeView node, Lines& lines) {
  if (lines.x.rank() < 2) sdk::invalid("the input has no channels");
  const int64_t channels = lines.x.dims[1];
  const int64_t groups = node.has("num_groups") ? node.integer("num_groups") : channels;
  if (groups < 1 || channels % groups != 0) sdk::invalid(channels, " channels can't be split into ", groups, " groups");
  Dims dims{lines.x.dims[0], groups, channels / groups};
  dims.append(DimsView(lines.x.dims).subspan(2));
  for (Tensor* each : {&lines.x, &lines.residual}) *each = *each ? reshape(frame, *each, dims) : *each;
  Dims spread(dims.size() - 1, 1);
  std::copy_n(dims.begin() + 1, 2, spread.begin());
  for (Tensor* each : {&lines.scale, &lines.bias}) {
    if (each->count() != channels && each->count() != 1)
      sdk::invalid("expected a scale and a bias for each of ", channels, " channels");
    *each = reshape(frame, *each, each->count() == channels ? spread : Dims());
  }
  lines.axes = axes_from(2, dims.size());
}

template <int Operation, Arrange Arranged>
void build_normalization(Builder& builder, NodeView node) {
  std::array terms{node.input(0), kNoValue};
  if (const auto sum = builder.deferred_writer(terms[0]);
      sum && sdk::is_addition(*sum) && builder.fusion().read_count(terms[0]) == 1) {
    builder.take_over(*sum);
    terms = {sum->input(0), sum->input(1)};
  }
  for (const ValueId input : {terms[0], terms[1], node.input(1), node.input(2)}) builder.read(input);
  ValueId result = node.output();
  const Activation activation = absorb_activation(builder, result);
  builder.compute(result, [=](Frame& frame) {
    const DimsView dims = frame.dims(node.output());
    Lines lines{.operation = Operation,
                .x = frame.get(terms[0]),
                .type = frame.type_for(result, true),
                .residual = frame.get(terms[1]),
                .scale = frame.get(node.input(1)),
                .bias = frame.get(node.input(2)),
                .epsilon = node.real("epsilon"),
                .activation = activation};
    if (lines.residual && lines.residual.count() > lines.x.count()) std::swap(lines.x, lines.residual);
    for (Tensor* each : {&lines.x, &lines.residual}) *each = *each ? each->broadcast_to(dims) : *each;
    Arranged(frame, node, lines);
    return reshape(frame, normalize(frame, lines), frame.dims(result));
  });
}

std::string check_layer_norm(GraphView graph, NodeView node) {
  return node.output(1) != kNoValue || node.output(2) != kNoValue ? "the statistics are wanted too"
                                                                  : only_f32(graph, node);
}

std::string check_rms_norm(GraphView graph, NodeView node) {
  return graph.dtype(node.input(1)) != TENON_F32 ? "the scale is not f32" : only_f32(graph, node);
}

std::string check_batch_norm(GraphView graph, NodeView node) {
  return sdk::ChannelAffine::of_batch_norm(graph, node) ? only_f32(graph, node) : "the statistics are not constant";
}

void build_batch_norm(Builder& builder, NodeView node) {
  const sdk::ChannelAffine affine = sdk::ChannelAffine::of_batch_norm(builder.graph(), node).value();
  const auto upload = [&](const std::vector<double>& values) {
    return builder.add_reals(Dims{std::ssize(values)}, {values.begin(), values.end()});
  };
  builder.read(node.input(0));
  ValueId result = node.output();
  const Activation activation = absorb_activation(builder, result);
  builder.compute(result, [=, scale = upload(affine.scale), shift = upload(affine.shift)](Frame& frame) {
    const Tensor x = frame.get(node.input(0));
    Dims spread(std::max<size_t>(x.rank() - 1, 1), 1);
    spread[0] = scale.dims[0];
    return Chain(frame, x.dims)
        .then(OP_MUL, TENON_F32, x, reshape(frame, frame.constant(scale), spread))
        .then(OP_ADD, TENON_F32, {}, reshape(frame, frame.constant(shift), spread))
        .then(activation)
        .finish(frame.type_for(result, true));
  });
}

}  // namespace

void add_normalization_ops(OpTable& table) {
  table["Softmax"] = {13, only_f32, build_softmax};
  table["LayerNormalization"] = {17, check_layer_norm, build_normalization<LINES_STANDARDIZE, by_trailing_axes>};
  table["RMSNormalization"] = {23, check_rms_norm, build_normalization<LINES_RMS, by_trailing_axes>};
  table["SimplifiedLayerNormalization"] = {1, check_rms_norm, build_normalization<LINES_RMS, by_trailing_axes>};
  table["GroupNormalization"] = {21, only_f32, build_normalization<LINES_STANDARDIZE, by_groups>};
  table["InstanceNormalization"] = {22, only_f32, build_normalization<LINES_STANDARDIZE, by_groups>};
  table["BatchNormalization"] = {15, check_batch_norm, build_batch_norm};
}

}  // namespace tenon::gpu
