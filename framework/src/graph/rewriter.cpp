#include "graph/rewriter.hpp"

#include "base/error.hpp"
#include "graph/inference.hpp"

namespace tenon::core {

int64_t Rewriter::rank(ValueId value) const {
  if (!is_ranked(value)) unsupported("the model doesn't tell the rank of its input");
  return static_cast<int64_t>(graph_.values[value].dims.size());
}

ValueId Rewriter::op(std::string name, std::vector<ValueId> inputs, std::vector<Attribute> attributes) {
  const ValueId output = graph_.add_value("");
  nodes_.push_back({.op = std::move(name),
                    .name = original_.name,
                    .inputs = std::move(inputs),
                    .outputs = {output},
                    .attributes = std::move(attributes)});
  infer_static(nodes_.back(), graph_.values);
  if (!nodes_.back().problem.empty()) unsupported(nodes_.back().problem);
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
  if (!is_new) value = op("Cast", {value}, {Attribute::of_integer("to", dtype(value))});
  for (Node& node : nodes_) {
    std::ranges::replace(node.inputs, value, target);
    std::ranges::replace(node.outputs, value, target);
  }
  return target;
}

}  // namespace tenon::core
