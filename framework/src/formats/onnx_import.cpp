#include "formats/onnx_import.hpp"

#include "base/error.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "formats/onnx_scope.hpp"

namespace tenon::core {
namespace {

// A port's type can stand in the way by itself, with no node to carry the problem.
void check_port(Graph& graph, const Port& port, const char* noun, tenon_dtype dtype) {
  if (sdk::dtype_size(dtype) != 0) return;
  const bool is_tensor = dtype != TENON_DTYPE_NONE && !is_container(dtype);
  graph.nodes.push_back(
      {.op = concat(noun, " ", quote(port.name)),
       .problem = is_tensor ? concat("ONNX element type ", dtype, " is not supported") : "only tensors are supported"});
}

// Makes ordinary inputs of the optional ones that are `given`, and returns the rest.
std::vector<Port> take_inputs(RawGraph& raw, const std::set<std::string>& given) {
  std::vector<Port> rest;
  std::unordered_map<std::string_view, tenon_dtype> types;
  for (const NamedTensor& weight : raw.weights) types[weight.name] = weight.tensor.dtype;
  for (Port& port : raw.optional_inputs) {
    port.dtype = types.at(port.name);
    (given.contains(port.name) ? raw.inputs : rest).push_back(port);
  }
  std::erase_if(raw.weights, [&](const NamedTensor& weight) { return given.contains(weight.name); });
  return rest;
}

}  // namespace

OnnxModel import_onnx(const std::shared_ptr<ModelFiles>& files, const CustomOps* custom_ops,
                      const std::set<std::string>& given) {
  RawModel raw = read_onnx(files);
  std::vector<Port> optional_inputs = take_inputs(raw.graph, given);
  OnnxModel model{{.inputs = raw.graph.inputs, .outputs = raw.graph.outputs}, raw.info};
  model.optional_inputs = std::move(optional_inputs);
  Graph& graph = model.graph;
  std::vector<ValueId> inputs;
  for (Port& input : graph.inputs) {
    with_context([&] { return "input " + quote(input.name); },
                 [&] { files->limits.check_tensor(input.dtype, input.dims); });
    check_port(graph, input, "input", input.dtype);
    input.value = inputs.emplace_back(graph.add_value(""));
    graph.values.back() = {.name = input.name, .dtype = input.dtype, .ranked = input.ranked, .dims = input.dims};
  }
  Progress progress(Activity::kReading, raw.graph.nodes.size());
  ImportState state{raw, files->limits, custom_ops, model.foreign_ops};
  const std::vector<ValueId> outputs = Scope(state, graph).add_graph(raw.graph, inputs);
  if (outputs.empty()) invalid("the model has no outputs");
  for (size_t i = 0; i < outputs.size(); ++i) {
    graph.outputs[i].value = outputs[i];
    const tenon_dtype dtype = graph.values[outputs[i]].dtype;
    if (dtype != TENON_DTYPE_NONE) check_port(graph, graph.outputs[i], "output", dtype);
  }
  return model;
}

}  // namespace tenon::core
