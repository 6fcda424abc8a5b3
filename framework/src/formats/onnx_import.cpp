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

}  // namespace

OnnxModel import_onnx(const std::shared_ptr<ModelFiles>& files, const CustomOps* custom_ops) {
  const RawModel raw = read_onnx(files);
  OnnxModel model{{.inputs = raw.graph.inputs, .outputs = raw.graph.outputs}, raw.info};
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
