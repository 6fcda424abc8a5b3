#include "graph/rewriter.hpp"

#include <unordered_set>
#include <utility>

#include "graph/inference.hpp"
#include "graph/shapes/context.hpp"

namespace tenon::core {

Terms Rewriter::inputs() {
  Terms all;
  for (const ValueId id : original_.inputs) all.emplace_back(*this, id);
  return all;
}

Attributes Rewriter::attributes_for(std::string_view op) const {
  const std::span<const AttributeSchema> known = find_op(op)->attributes;
  Attributes shared = original_.attributes;
  std::erase_if(
      shared, [&](const Attribute& each) { return std::ranges::count(known, each.name, &AttributeSchema::name) == 0; });
  return shared;
}

Term Rewriter::widened(Value weights) {
  graph_.values.push_back(std::move(weights));
  return {*this, static_cast<ValueId>(graph_.values.size() - 1)};
}

Term Rewriter::table(tenon_dtype dtype, const Dims& dims, const std::function<double(int64_t)>& element) {
  constexpr int64_t kMostElements = int64_t{1} << 26;
  const int64_t count = sdk::element_count(dims);
  if (count > kMostElements) unsupported("it needs a table of ", count, " elements");
  const Tensor tensor = Tensor::allocate(dtype, dims);
  for (int64_t i = 0; i < count; ++i) sdk::store_as(dtype, tensor.data, static_cast<size_t>(i), element(i));
  return constant(tensor);
}

Term Rewriter::list(const Sizes& sizes) {
  Terms parts;
  Dims numbers;
  for (const Size& size : sizes) {
    numbers.append(size.numbers);
    if (!size.term) continue;
    if (!numbers.empty()) parts.push_back(constant(Tensor::vector(std::exchange(numbers, {}))));
    parts.push_back(size.term);
  }
  if (!numbers.empty() || parts.empty()) parts.push_back(constant(Tensor::vector(numbers)));
  return join(parts, 0);
}

Term Rewriter::range(const Size& count) { return op("Range", {list({0}), list({count}), list({1})}); }

Term Rewriter::filled(const Sizes& shape, tenon_dtype dtype, double number) {
  return list(shape).op("ConstantOfShape", {Attribute::of_tensor("value", Tensor::scalar(dtype, number))});
}

Term Rewriter::seed(bool is_repeatable) {
  ValueId& id = is_repeatable ? graph_.repeatable_seed : graph_.fresh_seed;
  if (id == kNoValue) {
    id = graph_.add_value("");
    graph_.values[id] = {.dtype = TENON_I64, .ranked = true};
  }
  return {*this, id};
}

Terms Rewriter::op(std::string name, const Terms& inputs, Attributes attributes, size_t output_count) {
  Node node{.op = std::move(name), .name = original_.name, .attributes = std::move(attributes)};
  node.part_of = *original_.part_of != '\0' || original_.schema == nullptr ? original_.part_of : original_.schema->name;
  for (const Term& input : inputs) node.inputs.push_back(input.id());
  Terms outputs;
  while (outputs.size() < output_count) outputs.emplace_back(*this, node.outputs.emplace_back(graph_.add_value("")));
  with_context([&] { return "in its " + node.op; }, [&] { infer_unlabelled(node, graph_.values); });
  // Folding at once lets the next node infer its shape.
  if (!fold_shape_arithmetic(node, graph_.values)) nodes_.push_back(std::move(node));
  return outputs;
}

Term Rewriter::result(const Term& term, size_t output) {
  if (wants(output)) results_.emplace_back(term.id(), original_.output(output));
  return term;
}

void Rewriter::settle(ValueId value, ValueId target) {
  const Value found = graph_.values[value].outline();
  Value& declared = graph_.values[target];
  if (declared.dtype == TENON_DTYPE_NONE) declared.dtype = found.dtype;
  if (!declared.ranked) std::tie(declared.ranked, declared.dims) = std::pair(found.ranked, found.dims);
  if (found.ranked && !std::ranges::equal(found.dims, declared.dims, sdk::may_equal))
    invalid("its inputs give the shape ", sdk::shape_text(found.dims), "; expected ", sdk::shape_text(declared.dims));
  const bool is_new =
      std::ranges::count(original_.outputs, value) == 0 && std::ranges::any_of(nodes_, [&](const Node& node) {
        return !node.on_host && std::ranges::count(node.outputs, value) != 0;
      });
  // The result is never shape arithmetic, since the nodes that read it were told that a device computes it.
  if (!is_new || found.dtype != declared.dtype) {
    nodes_.push_back({"Cast", original_.name, {value}, {target}, {Attribute::of_integer("to", declared.dtype)}});
    return infer_static(nodes_.back(), graph_.values);
  }
  for (Node& node : nodes_) {
    std::ranges::replace(node.inputs, value, target);
    std::ranges::replace(node.outputs, value, target);
  }
  for (auto& result : results_) result.first = result.first == value ? target : result.first;
}

std::vector<Node> Rewriter::take_nodes() {
  for (const auto& [value, target] : results_) settle(value, target);
  std::unordered_set<ValueId> read(original_.outputs.begin(), original_.outputs.end());
  std::vector<Node> kept;
  for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
    if (std::ranges::none_of(node->outputs, [&](ValueId id) { return id != kNoValue && read.contains(id); })) continue;
    for (size_t i = 0; i < node->outputs.size(); ++i) {
      if (node->schema->output(i).optional && !read.contains(node->outputs[i])) node->outputs[i] = kNoValue;
    }
    read.insert(node->inputs.begin(), node->inputs.end());
    kept.push_back(std::move(*node));
  }
  std::ranges::reverse(kept);
  return kept;
}

std::vector<Node> lower(Graph& graph, const Node& node) {
  Rewriter rewriter(graph, node);
  node.schema->lower(rewriter);
  return rewriter.take_nodes();
}

namespace shape_rules {

// For a composite with no rule of its own: lowers it in a graph of its own.
void as_lowered(ShapeContext& context) {
  Graph scratch;
  Node node = context.node();
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (!context.has(i)) continue;
    node.inputs[i] = scratch.add_input(context.value(i));
    Value& value = scratch.values.back();
    if (value.holding && std::ranges::count(value.held, kUnknownElement) == 0)
      value.set_constant(Tensor::copy_of(value.dtype, value.dims, value.held.data()));
  }
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i] != kNoValue) node.outputs[i] = scratch.add_input({.dtype = context.output(i).dtype});
  }
  lower(scratch, node);
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i] != kNoValue && scratch.values[node.outputs[i]].ranked)
      context.set(scratch.values[node.outputs[i]].dims, i);
  }
}

}  // namespace shape_rules

}  // namespace tenon::core
