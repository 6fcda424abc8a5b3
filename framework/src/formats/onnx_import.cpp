#include "formats/onnx_import.hpp"

#include <queue>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/onnx_upgrade.hpp"
#include "graph/inference.hpp"

namespace tenon::core {
namespace {

void check_opset(const OnnxModel& model) {
  const bool used = std::ranges::any_of(model.graph.nodes, [](const Node& node) { return is_importable(node.op); });
  if (!used || (model.opset >= kOldestOpset && model.opset <= kNewestOpset)) return;
  if (model.opset == 0) invalid("the model names no ONNX opset; the file may be cut short");
  unsupported("the model has ONNX opset ", model.opset, ", and Tenon reads opsets ", kOldestOpset, " to ", kNewestOpset,
              "; export it again, or convert it with onnx.version_converter");
}

// Every value that is read must have exactly one source.
void check_sources(const Graph& graph) {
  std::vector<bool> defined(graph.values.size());
  const auto define = [&](ValueId id) {
    if (id == kNoValue) return;
    if (defined[id]) invalid("the value ", quote(graph.values[id].name), " is defined twice");
    defined[id] = true;
  };
  for (size_t id = 0; id < graph.values.size(); ++id) defined[id] = static_cast<bool>(graph.values[id].constant);
  for (const Port& input : graph.inputs) define(input.value);
  for (const Node& node : graph.nodes) std::ranges::for_each(node.outputs, define);
  for (const Node& node : graph.nodes) {
    for (const ValueId id : node.inputs) {
      if (id != kNoValue && !defined[id])
        invalid(node.label(), ": nothing defines its input ", quote(graph.values[id].name));
    }
  }
  for (const Port& output : graph.outputs) {
    if (!defined[output.value]) invalid("nothing defines the output ", quote(output.name));
  }
  if (graph.outputs.empty()) invalid("the model has no outputs");
}

// ONNX asks for sorted nodes, but tools that edit models forget. The file's order is kept where it is valid.
std::vector<size_t> sorted_order(const Graph& graph) {
  const std::vector<size_t> producer = producers(graph);
  std::vector<size_t> waiting(graph.nodes.size());
  std::vector<std::vector<size_t>> readers(graph.nodes.size());
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const ValueId id : graph.nodes[i].inputs) {
      if (id == kNoValue || producer[id] == kNoNode) continue;
      readers[producer[id]].push_back(i);
      ++waiting[i];
    }
    if (waiting[i] == 0) ready.push(i);
  }
  std::vector<size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const size_t reader : readers[order.back()]) {
      if (--waiting[reader] == 0) ready.push(reader);
    }
  }
  for (size_t i = 0; i < waiting.size(); ++i) {
    if (waiting[i] != 0) invalid("the graph has a cycle, at or before ", graph.nodes[i].label());
  }
  return order;
}

void declare_inputs(Graph& graph) {
  for (const Port& input : graph.inputs) {
    Value& value = graph.values[input.value];
    with_context([&] { return "input " + quote(input.name); }, [&] { sdk::element_count(input.dims); });
    value.dtype = input.dtype;
    value.ranked = input.ranked;
    value.dims = input.dims;
  }
}

std::vector<Node> upgrade_or_mark(Graph& graph, const Node& node, int64_t opset) {
  try {
    return upgrade_node(graph, node, opset);
  } catch (const Error& error) {
    if (error.status() != TENON_UNSUPPORTED) fail(error.status(), node.label(), ": ", error.what());
    return {Node{.op = node.op, .name = node.name, .problem = error.what()}};
  }
}

// A port's type can stand in the way by itself, with no node to carry the problem.
void mark_ports(Graph& graph) {
  const auto mark = [&](const Port& port, const char* noun, const std::string& problem) {
    graph.nodes.push_back({.op = concat(noun, " ", quote(port.name)), .problem = problem});
  };
  const auto lacking = [](tenon_dtype dtype) { return concat("ONNX element type ", dtype, " is not supported"); };
  for (const Port& input : graph.inputs) {
    if (sdk::dtype_size(input.dtype) != 0) continue;
    mark(input, "input", input.dtype == TENON_DTYPE_NONE ? "only tensors are supported" : lacking(input.dtype));
  }
  for (const Port& output : graph.outputs) {
    const Tensor& constant = graph.values[output.value].constant;
    if (constant && sdk::dtype_size(constant.dtype) == 0) mark(output, "output", lacking(constant.dtype));
  }
}

}  // namespace

OnnxModel import_onnx(const std::shared_ptr<ModelFiles>& files) {
  OnnxModel model = read_onnx(files);
  Graph& graph = model.graph;
  check_opset(model);
  check_sources(graph);
  declare_inputs(graph);

  std::vector<Node> imported;
  for (const size_t index : sorted_order(graph)) {
    const Node& original = graph.nodes[index];
    // What follows a node that can't run has no types to be checked with.
    if (is_importable(original.op) && !is_typed(original, graph.values)) {
      imported.push_back(Node{.op = original.op, .name = original.name});
      continue;
    }
    for (Node& node : upgrade_or_mark(graph, original, model.opset)) {
      infer_static(node, graph.values);
      if (!fold_shape_arithmetic(node, graph.values)) imported.push_back(std::move(node));
    }
  }
  graph.nodes = std::move(imported);

  for (const std::string& op : model.nested_ops) {
    if (!is_importable(op)) infer_static(graph.nodes.emplace_back(Node{.op = op}), graph.values);
  }
  mark_ports(graph);
  return model;
}

}  // namespace tenon::core
