#include "formats/onnx_scope.hpp"

#include "base/cancel.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "formats/onnx_upgrade.hpp"
#include "graph/custom_op.hpp"
#include "graph/inference.hpp"

namespace tenon::core {
namespace {

// An op that has never changed means the same in an older opset too.
void check_opset(std::string_view op, int64_t opset) {
  const OpSchema* schema = find_op(op);
  if (opset >= std::min<int64_t>(kOldestOpset, schema != nullptr ? schema->version : kOldestOpset) &&
      opset <= kNewestOpset)
    return;
  if (opset == 0) invalid("the model names no ONNX opset; the file may be cut short");
  unsupported("the model has ONNX opset ", opset, ", and Tenon reads opsets ", kOldestOpset, " to ", kNewestOpset,
              "; export it again, or convert it with onnx.version_converter");
}

std::vector<Node> upgrade_or_mark(Graph& graph, const Node& node, int64_t opset) {
  try {
    return upgrade_node(graph, node, opset);
  } catch (const Error& error) {
    if (error.status() != TENON_UNSUPPORTED) fail(error.status(), node.label(), ": ", error.what());
    return {Node{.op = node.op, .name = node.name, .problem = error.what()}};
  } catch (const NotKnownYet&) {
    return {Node{.op = node.op, .name = node.name, .problem = "the model must tell the ranks of its inputs"}};
  }
}

// An output that nothing reads may be one that Tenon can't compute, or that a later form of the op has added.
void drop_unread_outputs(Node& node, std::span<const ValueId> unread) {
  const OpSchema* schema = node.schema == nullptr ? find_op(node.op) : nullptr;
  if (schema == nullptr || schema->host || schema->outputs.back().variadic) return;
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    const bool is_optional = i >= schema->outputs.size() || schema->outputs[i].optional;
    if (is_optional && std::ranges::count(unread, node.outputs[i]) != 0) node.outputs[i] = kNoValue;
  }
}

}  // namespace

Scope::Scope(Scope& outer, Graph& graph)
    : state_(outer.state_),
      graph_(graph),
      opset_(outer.opset_),
      outer_(&outer),
      depth_(outer.depth_ + 1),
      arguments_(outer.arguments_),
      prefix_(outer.prefix_) {
  state_.limits.check_graph_depth(depth_);
}

std::optional<ValueId> Scope::find(std::string_view name) {
  if (name.empty()) return kNoValue;
  if (const auto found = names_.find(name); found != names_.end()) return found->second;
  const std::optional<ValueId> outside = outer_ != nullptr ? outer_->find(name) : std::nullopt;
  if (!outside || *outside == kNoValue || &outer_->graph_ == &graph_) return outside;
  const Value& value = outer_->graph_.values[*outside];
  if (value.constant) {
    // It keeps its id, so that branches can share its packed form.
    graph_.values.push_back(value);
    return names_[name] = static_cast<ValueId>(graph_.values.size() - 1);
  }
  captured_.push_back(*outside);
  return names_[name] = graph_.add_input(value.outline());
}

std::vector<ValueId> Scope::add_graph(const RawGraph& raw, std::span<const ValueId> inputs) {
  for (size_t i = 0; i < raw.inputs.size(); ++i) names_[raw.inputs[i].name] = i < inputs.size() ? inputs[i] : kNoValue;
  for (const NamedTensor& weight : raw.weights) names_[weight.name] = graph_.add_constant(weight.tensor, weight.name);
  needed_ = names_needed(raw);
  for (const RawNode& node : raw.nodes) {
    state_.limits.check_nodes(++state_.node_count);
    if (std::ranges::none_of(node.outputs, [&](std::string_view name) { return needed_.contains(name); })) continue;
    const bool is_old_scan = node.op == "Scan" && opset_ == 8 && node.overload.empty();
    const std::vector<ValueId> outputs = is_old_scan ? add_node(scan_of_batches(node)) : add_node(node);
    if (outputs.size() < node.outputs.size())
      invalid(sdk::node_label(node.name, node.op), ": expected at most ", outputs.size(), " outputs, got ",
              node.outputs.size());
    for (size_t i = 0; i < node.outputs.size(); ++i) names_[node.outputs[i]] = outputs[i];
    throw_if_cancelled();
    if (depth_ == 0) Progress::advance(static_cast<size_t>(&node - raw.nodes.data()) + 1);
  }
  std::vector<ValueId> outputs;
  for (const Port& output : raw.outputs) {
    outputs.push_back(find(output.name).value_or(kNoValue));
    if (outputs.back() == kNoValue) invalid("nothing defines the output ", quote(output.name));
  }
  return outputs;
}

std::unordered_set<std::string_view> Scope::names_needed(const RawGraph& raw) const {
  std::unordered_set<std::string_view> needed;
  for (const Port& output : raw.outputs) needed.insert(output.name);
  for (auto node = raw.nodes.rbegin(); node != raw.nodes.rend(); ++node) {
    if (std::ranges::none_of(node->outputs, [&](std::string_view name) { return needed.contains(name); })) continue;
    needed.insert(node->inputs.begin(), node->inputs.end());
    needed.erase("");
    for (const RawAttribute& attribute : resolve(*node)) {
      if (attribute.graph) needed.insert(attribute.graph->outer_names.begin(), attribute.graph->outer_names.end());
    }
  }
  return needed;
}

// An attribute that refers to one that the call lacks is left out.
Scope::RawAttributes Scope::resolve(const RawNode& raw) const {
  RawAttributes attributes;
  for (const RawAttribute& attribute : raw.attributes) {
    if (attribute.refers_to.empty()) attributes.push_back(attribute);
    if (attribute.refers_to.empty() || arguments_ == nullptr) continue;
    const auto given = std::ranges::find(*arguments_, attribute.refers_to,
                                         [](const RawAttribute& each) { return std::string_view(each.value.name); });
    if (given != arguments_->end()) attributes.emplace_back(*given).value.name = attribute.value.name;
  }
  return attributes;
}

std::vector<ValueId> Scope::add_node(const RawNode& raw) {
  Node node{.op = raw.op, .name = prefix_ + raw.name};
  for (const std::string_view name : raw.inputs) {
    const std::optional<ValueId> id = find(name);
    if (!id) invalid(node.label(), ": nothing defines its input ", quote(name));
    node.inputs.push_back(*id);
  }
  const RawAttributes attributes = resolve(raw);
  const auto& functions = state_.model.functions;
  if (const auto function = functions.find({raw.op, raw.overload}); function != functions.end())
    return call(function->second, node, attributes);
  if (is_importable(node.op) && node.op.find('.') == std::string::npos) check_opset(node.op, opset_);
  if (node.op == "Identity" && node.inputs.size() == 1 && node.inputs[0] != kNoValue) return node.inputs;
  if (const RawGraph* branch = known_branch(node, attributes)) return Scope(*this, graph_).add_graph(*branch, {});

  if (node.op == "ai.onnx.preview.FlexAttention") return {add_flex_attention(node, attributes)};

  std::vector<ValueId> unread;
  for (const std::string_view name : raw.outputs) {
    node.outputs.push_back(name.empty() ? kNoValue : graph_.add_value(std::string(name)));
    if (!needed_.contains(name)) unread.push_back(node.outputs.back());
  }
  for (const RawAttribute& attribute : attributes) node.attributes.push_back(attribute.value);
  const bool has_whole_bodies =
      with_context([&] { return node.label(); }, [&] { return attach_bodies(node, attributes); });
  find_definition(node);
  // What follows a node that can't run has no types to be checked with.
  if ((is_importable(node.op) || node.custom) && !(has_whole_bodies && is_typed(node, graph_.values))) {
    graph_.nodes.push_back({.op = node.op, .name = node.name});
  } else {
    add_checked(node, unread);
  }
  return node.outputs;
}

std::vector<ValueId> Scope::call(const RawFunction& function, const Node& node, RawAttributes attributes) {
  if (node.inputs.size() > function.graph.inputs.size())
    invalid(node.label(), ": expected at most ", function.graph.inputs.size(), " inputs, got ", node.inputs.size());
  attributes.insert(attributes.end(), function.defaults.begin(), function.defaults.end());
  Scope inner(*this, graph_);
  inner.outer_ = nullptr;
  inner.arguments_ = &attributes;
  inner.prefix_ = node.name + '/';
  if (function.opset != 0) inner.opset_ = function.opset;
  return inner.add_graph(function.graph, node.inputs);
}

void Scope::find_definition(Node& node) const {
  if (is_importable(node.op) || node.op.find('.') == std::string::npos) return;
  if (state_.custom_ops != nullptr) node.custom = state_.custom_ops->find(node.op);
  if (!node.custom) return static_cast<void>(state_.foreign_ops.insert(node.op));
  const OpSchema& schema = node.custom->schema();
  const auto domain = state_.model.domains.find(schema.domain);
  if (domain != state_.model.domains.end() && domain->second < schema.version)
    node.problem = concat("the model has version ", domain->second, " of ", schema.domain, ", and ", schema.family,
                          " defines the op from version ", schema.version);
}

void Scope::add_checked(const Node& node, std::span<const ValueId> unread) {
  for (Node& part : upgrade_or_mark(graph_, node, opset_)) {
    drop_unread_outputs(part, unread);
    infer_static(part, graph_.values);
    for (const ValueId id : part.outputs) {
      if (id != kNoValue)
        with_context([&] { return part.label(); }, [&] { state_.limits.check_rank(graph_.values[id].dims); });
    }
    if (!fold_shape_arithmetic(part, graph_.values)) graph_.nodes.push_back(std::move(part));
  }
}

}  // namespace tenon::core
