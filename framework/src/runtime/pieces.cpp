#include "runtime/pieces.hpp"

#include <numeric>

#include "graph/passes.hpp"
#include "graph/rewriter.hpp"

namespace tenon::core {
namespace {

bool is_jump(const Graph& graph, const Node& node) {
  const auto is_real = [&](ValueId id) {
    return id != kNoValue && sdk::is_float(graph.values[id].dtype) && sdk::dtype_size(graph.values[id].dtype) > 1;
  };
  if (node.on_host) return false;
  // A piece draws other random numbers than its node does.
  if (node.is_control() || node.schema->family == std::string_view("random")) return true;
  if (may_round_to_bytes(node) || node.schema->discontinuous) return true;
  return std::ranges::any_of(node.inputs, [&](ValueId id) { return is_real(id) && !graph.values[id].constant; }) &&
         std::ranges::any_of(node.outputs, [&](ValueId id) { return id != kNoValue && !is_real(id); });
}

}  // namespace

std::vector<const Tensor*> pointers_to(std::span<const Tensor> tensors) {
  std::vector<const Tensor*> pointers;
  pointers.reserve(tensors.size());
  for (const Tensor& tensor : tensors) pointers.push_back(&tensor);
  return pointers;
}

bool Piece::is_fed(const Graph& whole, const Node& node, size_t input) {
  if (node.inputs[input] == kNoValue) return false;
  const Value& value = whole.values[node.inputs[input]];
  return !value.constant && !value.on_host && !node.schema->input(input).at_bind;
}

Piece::Piece(const Graph& whole, const Node& node, std::span<const Tensor> inputs) {
  Node copy = node;
  copy.on_host = false;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]) continue;
    const Value& known = whole.values[node.inputs[i]];
    if (is_fed(whole, node, i)) {
      copy.inputs[i] = graph.add_input({known.name, inputs[i].dtype, true, inputs[i].dims});
      feeds.push_back(inputs[i]);
    } else if (known.constant) {
      // It keeps its id, so that a plugin can share its packed form.
      copy.inputs[i] = static_cast<ValueId>(graph.values.size());
      graph.values.push_back(known);
    } else {
      copy.inputs[i] = graph.add_constant(inputs[i], known.name);
    }
  }
  for (ValueId& id : copy.outputs) {
    if (id == kNoValue) continue;
    const std::string& name = whole.values[id].name;
    graph.outputs.push_back({name, id = graph.add_value(name)});
  }
  graph.nodes = {copy};
  simplify(graph);
  // A device may round this one's inputs, and its steps amplify that. Its lowering is the same for all.
  if (node.op != "com.microsoft.DynamicQuantizeLSTM") return;
  graph.nodes = lower(graph, Node(graph.nodes[0]));
  simplify(graph);
}

std::optional<Tensors> halved(const Tensors& inputs, const std::function<bool(size_t input)>& may_cut,
                              const std::function<bool(const Tensors&)>& suits) {
  std::vector<size_t> open;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (may_cut(i) && !is_container(inputs[i].dtype) && inputs[i].dtype != TENON_STRING) open.push_back(i);
  }
  if (open.empty()) return std::nullopt;
  const size_t largest = std::ranges::max(open, {}, [&](size_t i) { return inputs[i].bytes(); });
  const Dims& dims = inputs[largest].dims;
  std::vector<size_t> axes(dims.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::stable_sort(axes, std::greater(), [&](size_t axis) { return dims[axis]; });
  for (const size_t axis : axes) {
    const int64_t size = dims[axis];
    if (size < 2) break;
    Tensors cut = inputs;
    for (const size_t i : open) {
      // Axes line up from the last, as in broadcasting, or else from the first, as batches do.
      const Dims& own = inputs[i].dims;
      size_t same = axis + own.size() - dims.size();
      if (same >= own.size() || own[same] != size) same = axis;
      if (same < own.size() && own[same] == size)
        cut[i] = part_of(inputs[i], static_cast<int64_t>(same), size - size / 2, size / 2, false);
    }
    if (suits(cut)) return cut;
  }
  return std::nullopt;
}

std::vector<Port> values_before_jumps(const Graph& graph) {
  std::vector<Port> last;
  std::vector<bool> is_after(graph.values.size());
  std::vector<bool> is_before(graph.values.size());
  const auto keep = [&](ValueId id) {
    if (id == kNoValue || !is_before[id]) return;
    is_before[id] = false;
    last.push_back({graph.values[id].name, id});
  };
  for (const Node& node : graph.nodes) {
    const bool has_jumped = is_jump(graph, node) || std::ranges::any_of(node.inputs, [&](ValueId id) {
                              return id != kNoValue && is_after[id];
                            });
    if (has_jumped) std::ranges::for_each(node.inputs, keep);
    for (const ValueId id : node.outputs) {
      if (id == kNoValue) continue;
      is_after[id] = has_jumped;
      is_before[id] = !has_jumped && !node.on_host;
    }
  }
  for (const Port& output : graph.outputs) keep(output.value);
  return last;
}

}  // namespace tenon::core
