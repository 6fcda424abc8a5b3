// Finds the nodes that a convolution or a matrix product can do itself.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "tenon/sdk/graph.hpp"

namespace tenon::sdk {

// Who writes and reads each value, and which nodes an earlier one has absorbed.
class Fusion {
 public:
  explicit Fusion(GraphView graph)
      : graph_(graph),
        read_counts_(graph.value_count()),
        last_readers_(graph.value_count()),
        writers_(graph.value_count(), SIZE_MAX),
        reserved_(graph.node_count()),
        absorbed_(graph.value_count()) {
    for (size_t i = 0; i < graph.node_count(); ++i) {
      for (const ValueId value : graph.node(i).outputs()) {
        if (value != kNoValue) writers_[value] = i;
      }
      for (const ValueId value : graph.node(i).inputs()) {
        if (value == kNoValue) continue;
        ++read_counts_[value];
        last_readers_[value] = i;
      }
    }
    for (const ValueId value : graph.outputs()) read_counts_[value] = SIZE_MAX;
  }

  GraphView graph() const { return graph_; }

  // The node that writes `value`, if it is that op.
  std::optional<NodeView> writer(ValueId value, std::string_view op) const {
    if (value == kNoValue || writers_[value] == SIZE_MAX) return std::nullopt;
    const NodeView node = graph_.node(writers_[value]);
    return node.domain().empty() && node.op() == op ? std::optional(node) : std::nullopt;
  }

  // SIZE_MAX for an output of the graph.
  size_t read_count(ValueId value) const { return read_counts_[value]; }

  // The node that reads `value`, if nothing else does and it may be absorbed.
  std::optional<NodeView> sole_reader(ValueId value) const {
    if (read_counts_[value] != 1 || reserved_[last_readers_[value]]) return std::nullopt;
    return graph_.node(last_readers_[value]);
  }

  // Keeps a node, by its index, from being absorbed.
  void reserve(size_t node) { reserved_[node] = true; }

  // Returns the node's output.
  ValueId absorb(NodeView node) {
    absorbed_[node.output()] = true;
    return node.output();
  }
  bool is_absorbed(NodeView node) const { return node.output() != kNoValue && absorbed_[node.output()]; }

 private:
  GraphView graph_;
  std::vector<size_t> read_counts_;
  std::vector<size_t> last_readers_;
  std::vector<size_t> writers_;
  std::vector<bool> reserved_;  // by node
  std::vector<bool> absorbed_;  // by the node's first output
};

// The input of a binary node that isn't `value`.
inline ValueId other_input(NodeView node, ValueId value) { return node.input(node.input(0) == value ? 1 : 0); }

inline bool is_addition(NodeView node) {
  return node.op() == "Add" || (node.op() == "Sum" && node.inputs().size() == 2);
}

struct Channels {
  int64_t count;  // kUnknown if nothing can be folded
  int64_t axis;   // negative counts from the end
};

// y = x * scale + shift, with an entry for each channel. Empty for y = x.
struct ChannelAffine {
  std::vector<double> scale;
  std::vector<double> shift;

  double scale_of(int64_t channel) const { return scale.empty() ? 1 : scale[static_cast<size_t>(channel)]; }
  double shift_of(int64_t channel) const { return shift.empty() ? 0 : shift[static_cast<size_t>(channel)]; }

  // Of a BatchNormalization, if it is for inference and its parameters are constant.
  static std::optional<ChannelAffine> of_batch_norm(GraphView graph, NodeView node) {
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
};

namespace detail {

// A constant's value for each channel of `beside`, if it varies along no other axis. Otherwise nothing.
inline std::vector<double> per_channel(GraphView graph, ValueId constant, ValueId beside, const Channels& channels) {
  if (!graph.is_constant(constant) || graph.rank(constant) > graph.rank(beside)) return {};
  const DimsView dims = graph.dims(constant);
  const int64_t count = element_count(dims);
  const int64_t axis = graph.rank(constant) + (channels.axis < 0 ? channels.axis : channels.axis - graph.rank(beside));
  if (count != 1 && (count != channels.count || axis < 0 || dims[static_cast<size_t>(axis)] != count)) return {};
  std::vector<double> values(static_cast<size_t>(channels.count));
  for (size_t i = 0; i < values.size(); ++i) values[i] = graph.constant_at<double>(constant, count == 1 ? 0 : i);
  return values;
}

inline std::optional<ChannelAffine> affine_of(GraphView graph, NodeView node, ValueId value, const Channels& channels) {
  if (node.op() == "BatchNormalization") {
    return channels.axis == 1 && node.input(0) == value ? ChannelAffine::of_batch_norm(graph, node) : std::nullopt;
  }
  if (node.op() != "Add" && node.op() != "Mul") return std::nullopt;
  const std::vector<double> values = per_channel(graph, other_input(node, value), value, channels);
  if (values.empty()) return std::nullopt;
  if (node.op() == "Add") return ChannelAffine{std::vector<double>(values.size(), 1), values};
  return ChannelAffine{values, std::vector<double>(values.size(), 0)};
}

}  // namespace detail

// Absorbs the nodes after `value` that scale and shift each channel by constants, and moves `value` past them.
inline ChannelAffine absorb_channel_affine(Fusion& fusion, ValueId& value, const Channels& channels) {
  ChannelAffine total;
  while (channels.count > 0 && fusion.graph().rank(value) > 0) {
    const std::optional<NodeView> next = fusion.sole_reader(value);
    const auto step = next ? detail::affine_of(fusion.graph(), *next, value, channels) : std::nullopt;
    // An infinite scale would turn the zeros among the weights into NaN.
    if (!step || !std::ranges::all_of(step->scale, [](double scale) { return std::isfinite(scale); })) break;
    total.scale.resize(step->scale.size(), 1);
    total.shift.resize(step->scale.size(), 0);
    for (size_t i = 0; i < step->scale.size(); ++i) {
      total.scale[i] *= step->scale[i];
      total.shift[i] = total.shift[i] * step->scale[i] + step->shift[i];
    }
    value = fusion.absorb(*next);
  }
  return total;
}

}  // namespace tenon::sdk
