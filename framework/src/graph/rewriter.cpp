#include "graph/rewriter.hpp"

#include "base/error.hpp"
#include "graph/inference.hpp"

namespace tenon::core {

ValueId Rewriter::op(std::string name, std::vector<ValueId> inputs, std::vector<Attribute> attributes) {
  const ValueId output = graph_.add_value("");
  nodes_.push_back({.op = std::move(name),
                    .name = original_.name,
                    .inputs = std::move(inputs),
                    .outputs = {output},
                    .attributes = std::move(attributes)});
  infer_static(nodes_.back(), graph_.values);
  if (!nodes_.back().problem.empty()) unsupported(nodes_.back().problem);
  // Folding at once lets the next node infer its shape.
  if (fold_shape_arithmetic(nodes_.back(), graph_.values)) nodes_.pop_back();
  return output;
}

ValueId Rewriter::cast(ValueId value, tenon_dtype to) {
  return dtype(value) == to ? value : op("Cast", {value}, {Attribute::of_integer("to", to)});
}

ValueId Rewriter::result(ValueId value, size_t output) {
  const ValueId target = original_.output(output);
  if (target == kNoValue) return value;
  const bool is_new = std::ranges::any_of(nodes_, [&](const Node& node) { return node.output() == value; }) &&
                      std::ranges::count(original_.outputs, value) == 0;
  // The result is never shape arithmetic, since the nodes that read it were told that a device computes it.
  if (!is_new || graph_.values[value].on_host) {
    nodes_.push_back({.op = "Cast",
                      .name = original_.name,
                      .inputs = {value},
                      .outputs = {target},
                      .attributes = {Attribute::of_integer("to", dtype(value))}});
    infer_static(nodes_.back(), graph_.values);
    return target;
  }
  for (Node& node : nodes_) {
    std::ranges::replace(node.inputs, value, target);
    std::ranges::replace(node.outputs, value, target);
  }
  return target;
}

}  // namespace tenon::core
