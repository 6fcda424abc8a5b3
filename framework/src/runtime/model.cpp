#include "runtime/model.hpp"

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/onnx_upgrade.hpp"
#include "graph/passes.hpp"

namespace tenon::core {
namespace {

// What inference found is the truth; the declaration may add to it, and has the dimensions' names.
void describe_output(Port& port, const Value& value) {
  if (value.dtype != TENON_DTYPE_NONE) port.dtype = value.dtype;
  if (!value.ranked) return;
  if (!port.ranked || port.dims.size() != value.dims.size()) {
    port.dims = value.dims;
    port.dim_names.assign(value.dims.size(), "");
  }
  port.ranked = true;
  for (size_t i = 0; i < value.dims.size(); ++i) {
    if (value.dims[i] != kUnknown) port.dims[i] = value.dims[i];
  }
}

}  // namespace

Model::Model(std::shared_ptr<ModelFiles> files, const CustomOps* custom_ops, std::set<std::string> given_inputs)
    : files_(std::move(files)), given_inputs_(std::move(given_inputs)) {
  with_context([&] { return name(); }, [&] { onnx_ = import_onnx(files_, custom_ops, given_inputs_); });
  finish();
}

Model::Model(Graph graph)
    : files_(std::make_shared<ModelFiles>("the graph")), onnx_{std::move(graph), {kNewestOpset, "Tenon"}} {
  finish();
}

void Model::finish() {
  if (!has_problems()) with_context([&] { return name(); }, [&] { simplify(onnx_.graph); });
  for (Port& output : onnx_.graph.outputs) describe_output(output, graph().values[output.value]);
}

Model Model::with_shapes(const InputShapes& shapes) const {
  Model fixed = *this;
  if (shapes.empty()) return fixed;
  with_context([&] { return name(); }, [&] { fix_input_shapes(fixed.onnx_.graph, shapes); });
  for (const Port& port : fixed.graph().inputs) {
    if (shapes.contains(port.name)) fixed.shapes_[port.name] = port.dims;
  }
  fixed.finish();
  return fixed;
}

// It can't be read again, as optional inputs and a plugin's ops would need.
Model Model::prefix(size_t node_count) const {
  if (has_problems()) unsupported(name(), " has ops that Tenon itself lacks, so it can't be cut short");
  Model start = *this;
  keep_first_nodes(start.onnx_.graph, node_count);
  start.onnx_.optional_inputs.clear();
  start.finish();
  return start;
}

bool Model::has_problems() const {
  return std::ranges::any_of(graph().nodes, [](const Node& node) { return !node.problem.empty(); });
}

void Model::check_inputs(std::span<const Tensor* const> inputs) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Port& port = graph().inputs[i];
    const Tensor& given = *inputs[i];
    if (given.dtype != port.dtype || (port.ranked && !std::ranges::equal(given.dims, port.dims, sdk::may_equal))) {
      invalid("input ", quote(port.name), ": expected ", port.type_text(), ", got ",
              sdk::type_text(given.dtype, given.dims));
    }
  }
}

std::string Model::describe_disagreement(std::span<const Tensor* const> inputs) const {
  std::map<std::string, std::pair<const Port*, int64_t>> first_seen;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Port& port = graph().inputs[i];
    for (size_t axis = 0; axis < port.dims.size(); ++axis) {
      const std::string& name = port.dim_names[axis];
      const int64_t size = inputs[i]->dims[axis];
      const auto [other, other_size] = first_seen.try_emplace(name, &port, size).first->second;
      if (name.empty() || size == other_size) continue;
      return concat(name, " is ", other_size, " in input ", quote(other->name), ", but ", size, " in input ",
                    quote(port.name));
    }
  }
  return "";
}

}  // namespace tenon::core
