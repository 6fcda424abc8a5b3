#include "epilogue.hpp"

#include "elementwise.hpp"

namespace tenon::cpu {
namespace {

ValueId other_input(NodeView node, ValueId value) { return node.input(node.input(0) == value ? 1 : 0); }

// A constant's value for each channel of `beside`, if it varies along no other axis. Otherwise nothing.
std::vector<double> per_channel(GraphView graph, ValueId constant, ValueId beside, const Channels& channels) {
  if (!graph.is_constant(constant) || graph.rank(constant) > graph.rank(beside)) return {};
  const DimsView dims = graph.dims(constant);
  const int64_t count = element_count(dims);
  const int64_t axis = graph.rank(constant) + (channels.axis < 0 ? channels.axis : channels.axis - graph.rank(beside));
  if (count != 1 && (count != channels.count || axis < 0 || dims[static_cast<size_t>(axis)] != count)) return {};
  std::vector<double> values(static_cast<size_t>(channels.count));
  for (size_t i = 0; i < values.size(); ++i) values[i] = graph.constant_at<double>(constant, count == 1 ? 0 : i);
  return values;
}

std::optional<ChannelAffine> affine_of(GraphView graph, NodeView node, ValueId value, const Channels& channels) {
  if (node.op() == "BatchNormalization") {
    return channels.axis == 1 && node.input(0) == value ? ChannelAffine::of_batch_norm(graph, node) : std::nullopt;
  }
  if (node.op() != "Add" && node.op() != "Mul") return std::nullopt;
  const std::vector<double> values = per_channel(graph, other_input(node, value), value, channels);
  if (values.empty()) return std::nullopt;
  if (node.op() == "Add") return ChannelAffine{std::vector<double>(values.size(), 1), values};
  return ChannelAffine{values, std::vector<double>(values.size(), 0)};
}

// An infinite scale would turn the zeros among the weights into NaN.
bool is_finite(const ChannelAffine& affine) {
  return std::ranges::all_of(affine.scale, [](double scale) { return std::isfinite(scale); });
}

void append(ChannelAffine& affine, const ChannelAffine& next) {
  affine.scale.resize(next.scale.size(), 1);
  affine.shift.resize(next.scale.size(), 0);
  for (size_t i = 0; i < next.scale.size(); ++i) {
    affine.scale[i] *= next.scale[i];
    affine.shift[i] = affine.shift[i] * next.scale[i] + next.shift[i];
  }
}

}  // namespace

std::optional<ChannelAffine> ChannelAffine::of_batch_norm(GraphView graph, NodeView node) {
  const auto is_constant = [&](ValueId value) { return graph.is_constant(value); };
  if (node.integer("training_mode") != 0 || !std::ranges::all_of(node.inputs().subspan(1), is_constant))
    return std::nullopt;
  ChannelAffine affine;
  for (size_t i = 0; i < static_cast<size_t>(element_count(graph.dims(node.input(1)))); ++i) {
    const auto parameter = [&](size_t input) { return graph.constant_at<double>(node.input(input), i); };
    affine.scale.push_back(parameter(1) / std::sqrt(parameter(4) + node.real("epsilon")));
    affine.shift.push_back(parameter(2) - parameter(3) * affine.scale.back());
  }
  return affine;
}

Epilogue::Epilogue(Builder& builder, ValueId product, Layout layout, const Channels& channels, ChannelAffine& affine)
    : product_(product) {
  const GraphView graph = builder.graph();
  ValueId value = product;
  std::optional<NodeView> next = builder.sole_reader(value);
  const auto absorb = [&](NodeView node) {
    builder.absorb(node);
    value = node.output();
    next = builder.sole_reader(value);
  };

  while (next && channels.count > 0 && graph.rank(value) > 0) {
    const std::optional<ChannelAffine> step = affine_of(graph, *next, value, channels);
    if (!step || !is_finite(*step)) break;
    append(affine, *step);
    absorb(*next);
  }
  if (next && channels.has_residual && (next->op() == "Add" || (next->op() == "Sum" && next->inputs().size() == 2))) {
    const ValueId other = other_input(*next, value);
    if (builder.is_ready(other) && graph.rank(value) > 0 && graph.rank(other) == graph.rank(value)) {
      residual_ = builder.read(other, layout);
      absorb(*next);
    }
  }
  if (const std::optional<Activation> activation = next ? activation_of(graph, *next) : std::nullopt) {
    activation_ = *activation;
    absorb(*next);
  }
  output_ = builder.write(value, layout);
}

bool Epilogue::broadcasts(const Frame& frame) const {
  return residual_ && !std::ranges::equal(frame.dims(residual_), frame.dims(product_));
}

Target Epilogue::target(const Frame& frame, Scratch& scratch) const {
  if (broadcasts(frame)) return {scratch.take<float>(frame.dims(product_))};
  return {frame.data<float>(output_), frame.data<float>(residual_), activation_};
}

void Epilogue::finish(const Frame& frame, const Target& target) const {
  if (!broadcasts(frame)) return;
  const View product = View::of(target.data, TENON_F32, frame.dims(product_), output_.layout);
  combine(frame, Arithmetic::kAdd, product, frame.view(residual_), frame.view(output_));
  if (activation_.kind == Activation::Kind::kNone) return;
  activate(frame, activation_, frame.data<float>(output_), frame.data<float>(output_), frame.count(output_));
}

}  // namespace tenon::cpu
