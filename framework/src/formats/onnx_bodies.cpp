// The part of Scope that imports the bodies of control flow.
#include "base/error.hpp"
#include "formats/onnx_scope.hpp"
#include "graph/feedback.hpp"

namespace tenon::core {

const RawGraph* Scope::known_branch(const Node& node, const RawAttributes& attributes) const {
  if (node.op != "If" || node.input(0) == kNoValue) return nullptr;
  const Tensor& condition = graph_.values[node.inputs[0]].constant;
  if (condition.dtype != TENON_BOOL || condition.bytes() != 1) return nullptr;
  for (const RawAttribute& attribute : attributes) {
    if (attribute.value.name == (*condition.data != std::byte{0} ? "then_branch" : "else_branch"))
      return attribute.graph.get();
  }
  return nullptr;
}

// In opset 8 every input has a batch axis in front: that is a scan over the batch, of a later Scan.
RawNode Scope::scan_of_batches(const RawNode& raw) {
  if (raw.inputs.empty() || !raw.inputs[0].empty()) unsupported("Scan's sequence_lens is not supported");
  RawNode inner{raw.op, raw.name, "later", {raw.inputs.begin() + 1, raw.inputs.end()}, raw.outputs, raw.attributes};
  for (RawAttribute& attribute : inner.attributes) {
    if (attribute.value.name == "directions") attribute.value.name = "scan_input_directions";
  }
  const auto body = std::make_shared<RawGraph>(RawGraph{{inner}});
  for (const std::string_view name : inner.inputs) body->inputs.push_back({std::string(name)});
  for (const std::string_view name : inner.outputs) body->outputs.push_back({std::string(name)});
  inner.attributes = {{Attribute::of_integer("num_scan_inputs", std::ssize(inner.inputs))},
                      {{"body", kGraphAttribute}, body}};
  return inner;
}

Body Scope::import_body(const RawGraph& raw, std::span<const Value> inputs, std::vector<ValueId>& captured) {
  Body body{.own_inputs = inputs.size()};
  std::vector<ValueId> ids;
  for (const Value& input : inputs) ids.push_back(body.graph.add_input(input));
  Scope inner(*this, body.graph);
  for (const ValueId id : inner.add_graph(raw, ids)) body.graph.outputs.push_back({body.graph.values[id].name, id});
  captured = inner.captured_;
  return body;
}

// A carried value keeps what it has of its first shape, unless the body changes that.
Body Scope::import_repeated(const Node& node, const RawGraph& raw, std::vector<ValueId>& captured) {
  Feedback all = feedback_of(node, graph_.values, raw.inputs, raw.outputs.size());
  for (;;) {
    Body body = import_body(raw, all.inputs, captured);
    bool has_changed = false;
    for (size_t i = 0; i < all.count; ++i) {
      Value& input = all.inputs[all.first_input + i];
      const Value& next = body.output(all.first_output + i);
      has_changed |= input.generalize(next) || (next.dtype & ~input.dtype & kOptional) != 0;
      input.dtype |= next.dtype & kOptional;
    }
    if (!has_changed) return body;
  }
}

bool Scope::attach(Node& node, const std::string& name, const RawGraph& raw) {
  std::vector<ValueId> captured;
  Body body;
  try {
    body = node.op == "If" ? import_body(raw, {}, captured) : import_repeated(node, raw, captured);
  } catch (const Error& error) {
    // Exporters guard with an If what only suits other shapes.
    if (node.op != "If" || error.status() != TENON_INVALID) throw;
    body.failure = error.what();
  }
  bool is_whole = true;
  for (const Node& inner : body.graph.nodes) {
    is_whole &= inner.problem.empty() && inner.schema != nullptr;
    if (!inner.problem.empty()) graph_.nodes.push_back({.op = inner.op, .name = inner.name, .problem = inner.problem});
  }
  body.first_captured = node.inputs.size();
  node.inputs.insert(node.inputs.end(), captured.begin(), captured.end());
  std::ranges::find(node.attributes, name, &Attribute::name)->body = std::make_shared<Body>(std::move(body));
  return is_whole;
}

bool Scope::attach_bodies(Node& node, const RawAttributes& attributes) {
  const OpSchema* schema = find_op(node.op);
  if (schema == nullptr || !schema->host) return true;
  if (node.op == "If" || node.op == "Loop")
    node.inputs.resize(std::max<size_t>(node.inputs.size(), node.op == "If" ? 1 : 2), kNoValue);
  bool is_whole = true;
  for (const RawAttribute& attribute : attributes) {
    if (attribute.graph) is_whole &= attach(node, attribute.value.name, *attribute.graph);
  }
  return is_whole;
}

}  // namespace tenon::core
