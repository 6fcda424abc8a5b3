#include "runtime/recording.hpp"

#include "base/text.hpp"
#include "formats/onnx_upgrade.hpp"
#include "graph/feedback.hpp"
#include "graph/inference.hpp"
#include "runtime/device_buffer.hpp"

namespace tenon::core {
namespace {

Port port_of(const Value& value, ValueId id) {
  return {value.name, id, value.dtype, value.ranked, value.dims, std::vector<std::string>(value.dims.size())};
}

// Kernels trust a body's declared shapes, so those must hold for all that it is fed.
void require_covered(const Body& body, size_t input, const Value& fed) {
  const Value& declared = body.input(input);
  if (declared.dtype == (fed.dtype | (declared.dtype & kOptional)) && !declared.outline().generalize(fed)) return;
  invalid("its body's input ", quote(declared.name), " is ", port_of(declared, 0).type_text(), ", and would get ",
          port_of(fed, 0).type_text(), "; a body must leave unknown each size and rank that may vary");
}

void check_feedback(const Node& node, std::span<const Value> values, const Body& body) {
  const auto own = std::span(body.graph.inputs).first(body.own_inputs);
  if (node.op == "If") {
    if (!own.empty()) invalid("a branch has no inputs; it may read the tensors of the outer scope");
    return;
  }
  const Feedback all = feedback_of(node, values, own, body.graph.outputs.size());
  for (size_t i = 0; i < all.inputs.size(); ++i) require_covered(body, i, all.inputs[i]);
  for (size_t i = 0; i < all.count; ++i) require_covered(body, all.first_input + i, body.output(all.first_output + i));
}

}  // namespace

Symbol Recording::add_input(Value value) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(graph_.inputs, value.name, &Port::name) != 0)
    invalid("there is already an input ", quote(value.name));
  const auto id = static_cast<ValueId>(graph_.values.size());
  graph_.values.push_back(std::move(value));
  graph_.inputs.push_back(port_of(graph_.values.back(), id));
  return {shared_from_this(), id};
}

Value Recording::outline(ValueId id) const {
  const std::lock_guard lock(mutex_);
  return graph_.values[id].outline();
}

std::string Recording::unique_name(const std::string& name) {
  const std::lock_guard lock(names_mutex_);
  std::string unique = name;
  while (!names_.try_emplace(unique, 0).second) unique = concat(name, '_', ++names_[name]);
  return unique;
}

ValueId Recording::value_of(const Operand& operand) {
  if (const Tensor& given = operand.tensor) {
    if (is_container(given.dtype)) unsupported("a graph's constant can't be ", type_name(given.dtype));
    return graph_.add_constant(given.on_device != nullptr ? in_host_memory(given)
                                                          : Tensor::copy_of(given.dtype, given.dims, given.data));
  }
  const Symbol& symbol = operand.symbol;
  if (!symbol.recording || symbol.recording.get() == this) return symbol.id;
  for (size_t i = 0; i < captured_.size(); ++i) {
    if (captured_[i].recording == symbol.recording && captured_[i].id == symbol.id) return captures_[i].value;
  }
  const Recording* outer = outer_.get();
  while (outer != nullptr && outer != symbol.recording.get()) outer = outer->outer_.get();
  if (outer == nullptr) invalid("a tensor belongs to another graph");
  const auto id = static_cast<ValueId>(graph_.values.size());
  graph_.values.push_back(outer->outline(symbol.id));
  captures_.push_back(port_of(graph_.values.back(), id));
  captured_.push_back(symbol);
  return id;
}

// The node's first `own_inputs` are the op's, and the rest are what earlier bodies read.
void Recording::attach(Node& node, const std::string& attribute, const Recorded& recorded, size_t own_inputs) {
  Body body{recorded.graph, recorded.graph.inputs.size() - recorded.captured.size(), node.inputs.size()};
  Node bare = node;
  bare.inputs.resize(own_inputs);
  check_feedback(bare, graph_.values, body);
  for (const Symbol& symbol : recorded.captured) node.inputs.push_back(value_of({symbol}));
  node.attributes.push_back(
      {.name = attribute, .kind = kGraphAttribute, .body = std::make_shared<Body>(std::move(body))});
}

// A dependency stands both before the op, for the order, and behind it, since the op may turn out to need no input.
std::vector<Node> Recording::checked_nodes(const OpCall& call, std::vector<ValueId>& outputs) {
  std::vector<Node> nodes;
  const auto add = [&](Node node) {
    infer_unlabelled(node, graph_.values);
    nodes.push_back(std::move(node));
  };
  const auto delay = [&](ValueId& id) {
    Node gate{"tenon.After", call.name, {id}, {graph_.add_value(graph_.values[id].name)}};
    for (const Symbol& earlier : call.after) gate.inputs.push_back(value_of({earlier}));
    id = gate.outputs[0];
    add(std::move(gate));
  };
  Node node{.op = call.op, .name = call.name, .attributes = call.attributes, .custom = call.custom};
  for (const Operand& input : call.inputs) node.inputs.push_back(value_of(input));
  const auto first =
      std::ranges::find_if(node.inputs, [&](ValueId id) { return id != kNoValue && !graph_.values[id].constant; });
  if (!call.after.empty() && first != node.inputs.end()) delay(*first);
  for (size_t i = 0; i < call.output_count; ++i)
    outputs.push_back(graph_.add_value(i == 0 ? call.name : concat(call.name, ':', i)));
  node.outputs = outputs;
  if (node.op == "If" || node.op == "Loop")
    node.inputs.resize(std::max<size_t>(node.inputs.size(), node.op == "If" ? 1 : 2), kNoValue);
  const size_t own_inputs = node.inputs.size();
  for (const auto& [attribute, body] : call.bodies) attach(node, attribute, body, own_inputs);
  for (Node& part : upgrade_node(graph_, node, kNewestOpset)) {
    add(std::move(part));
    if (fold_shape_arithmetic(nodes.back(), graph_.values)) nodes.pop_back();
  }
  if (!call.after.empty()) std::ranges::for_each(outputs, delay);
  return nodes;
}

std::vector<Symbol> Recording::add_op(const OpCall& call) {
  if (!is_importable(call.op) && !call.custom) {
    std::vector<std::string> names;
    for (const OpSchema& schema : op_schemas()) names.emplace_back(schema.name);
    unsupported("there is no op ", quote(call.op), suggest(call.op, names));
  }
  const std::lock_guard lock(mutex_);
  std::vector<ValueId> outputs;
  std::vector<Node> nodes =
      with_context([&] { return sdk::node_label(call.name, call.op); }, [&] { return checked_nodes(call, outputs); });
  std::ranges::move(nodes, std::back_inserter(graph_.nodes));
  std::vector<Symbol> symbols;
  symbols.reserve(outputs.size());
  for (const ValueId id : outputs) symbols.push_back({shared_from_this(), id});
  return symbols;
}

Recorded Recording::finish(std::span<const std::pair<std::string, Operand>> outputs) {
  const std::lock_guard lock(mutex_);
  std::vector<Port> ports;
  for (const auto& [name, operand] : outputs) {
    const ValueId id = value_of(operand);
    Port port = port_of(graph_.values[id], id);
    if (!name.empty()) port.name = name;
    if (!name.empty() && std::ranges::count(ports, name, &Port::name) != 0)
      invalid("there are two outputs ", quote(name));
    ports.push_back(std::move(port));
  }
  Recorded recorded{graph_, captured_};
  recorded.graph.outputs = std::move(ports);
  recorded.graph.inputs.insert(recorded.graph.inputs.end(), captures_.begin(), captures_.end());
  return recorded;
}

}  // namespace tenon::core
