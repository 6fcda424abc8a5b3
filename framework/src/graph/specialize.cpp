#include "graph/specialize.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tenon::core {

void fix_input_shapes(Graph& graph, const InputShapes& shapes) {
  for (Port& port : graph.inputs) {
    const auto found = shapes.find(port.name);
    if (found == shapes.end()) continue;
    const Dims& dims = found->second;
    if (std::ranges::any_of(dims, [](int64_t size) { return size < kUnknown; }) ||
        (port.ranked && !std::ranges::equal(dims, port.dims, sdk::may_equal)))
      invalid("input ", quote(port.name), " is ", port.type_text(), ", so its shape can't be ", dims);
    if (!std::exchange(port.ranked, true)) port.dims = dims;
    port.dim_names.resize(dims.size());
    for (size_t i = 0; i < dims.size(); ++i) port.dims[i] = std::max(port.dims[i], dims[i]);
    if (sdk::all_known(port.dims)) sdk::byte_count(port.dtype, port.dims);  // throws for a size that none can have
    graph.values[port.value].ranked = true;
    graph.values[port.value].dims = port.dims;
  }
}

void keep_first_nodes(Graph& graph, size_t count) {
  if (count > graph.nodes.size()) invalid("the model has ", graph.nodes.size(), " nodes, and not ", count);
  std::set<ValueId> needed;
  for (const Port& output : graph.outputs) needed.insert(output.value);
  for (const Node& later : std::span(graph.nodes).subspan(count))
    needed.insert(later.inputs.begin(), later.inputs.end());
  graph.nodes.resize(count);
  graph.outputs.clear();
  std::set<std::string> names;
  for (const Node& node : graph.nodes) {
    for (const ValueId id : node.outputs) {
      if (id == kNoValue || !needed.contains(id) || is_container(graph.values[id].dtype)) continue;
      // What the importer adds may have no name, or another's.
      std::string name = graph.values[id].name;
      while (name.empty() || !names.insert(name).second) name += concat('#', id);
      graph.outputs.push_back({name, id});
    }
  }
}

}  // namespace tenon::core
