#include "runtime/folding.hpp"

#include "base/progress.hpp"
#include "resources/made_constants.hpp"
#include "runtime/deployment.hpp"
#include "tenon/sdk/constants.hpp"

namespace tenon::core {
namespace {

constexpr size_t kAlwaysFoldedBytes = size_t{64} << 10;
constexpr size_t kMostGrowth = 2;  // lets f16 weights become f32

// SIZE_MAX if a shape isn't known.
size_t total_bytes(const Graph& graph, std::span<const ValueId> ids) {
  size_t total = 0;
  for (const ValueId id : ids) {
    if (id == kNoValue) continue;
    if (!graph.values[id].has_shape()) return SIZE_MAX;
    total += sdk::byte_count(graph.values[id].dtype, graph.values[id].dims);
  }
  return total;
}

bool is_worth_folding(const Graph& graph, const Node& node) {
  const size_t read = total_bytes(graph, node.inputs);
  const OpSchema* whole = *node.part_of != '\0' ? find_op(node.part_of) : node.schema;
  if (node.on_host || node.is_control() || whole->never_folded || read == SIZE_MAX) return false;
  if (node.schema->dynamic) return read <= kAlwaysFoldedBytes;
  return total_bytes(graph, node.outputs) <= std::max(kAlwaysFoldedBytes, kMostGrowth * read);
}

// A constant in another shape is the same memory, so a table that two layers share stays in its file.
bool reshape_constants(Graph& graph) {
  return 0 != std::erase_if(graph.nodes, [&](const Node& node) {
           if (node.op != "Reshape" || node.on_host || !node.problem.empty()) return false;
           Tensor tensor = graph.values[node.input(0)].constant;
           Value& result = graph.values[node.output()];
           if (!tensor || !result.has_shape()) return false;
           tensor.dims = result.dims;
           result.set_constant(std::move(tensor));
           return true;
         });
}

// The foldable nodes as a graph of their own, and the indexes of the rest.
std::pair<Graph, std::vector<size_t>> split_off_constants(const Graph& graph) {
  Graph part;
  std::vector<size_t> rest;
  std::vector<bool> folded(graph.values.size());
  const auto is_known = [&](ValueId id) { return id == kNoValue || folded[id] || graph.values[id].constant; };
  for (const Node& node : graph.nodes) {
    const bool folds = std::ranges::all_of(node.inputs, is_known) && is_worth_folding(graph, node);
    folds ? part.nodes.push_back(node) : rest.push_back(static_cast<size_t>(&node - graph.nodes.data()));
    for (const ValueId id : node.outputs) {
      if (id != kNoValue) folded[id] = folds;
    }
  }
  const auto keep = [&](ValueId id) {
    if (id == kNoValue || !folded[id]) return;
    folded[id] = false;
    part.outputs.push_back({.name = graph.values[id].name, .value = id});
  };
  for (const size_t i : rest) std::ranges::for_each(graph.nodes[i].inputs, keep);
  for (const Port& output : graph.outputs) keep(output.value);
  if (!part.nodes.empty()) part.values = graph.values;
  return {std::move(part), std::move(rest)};
}

// For each value, whether it comes from a Cast to a larger type, or from weights that a lowering has widened.
std::vector<bool> find_widened(const Graph& part) {
  std::vector<bool> widened(part.values.size());
  for (const Node& node : part.nodes) {
    const bool widens = (node.op == "Cast" && total_bytes(part, node.outputs) > total_bytes(part, node.inputs)) ||
                        std::ranges::any_of(node.inputs, [&](ValueId id) {
                          return id != kNoValue && (widened[id] || part.values[id].widening);
                        });
    for (const ValueId id : node.outputs) {
      if (id != kNoValue) widened[id] = widens;
    }
  }
  return widened;
}

// The same in each branch and session that turns a constant alike, so that a device can share its packing. 0 for any
// other node.
uint64_t transposed_id(const Graph& part, const Node& node) {
  if (node.op != "Transpose" || !part.values[node.input(0)].constant) return 0;
  const Value& source = part.values[node.input(0)];
  if (source.dims.size() != 2 || sdk::permutation(node.integers("perm"), 2)[0] != 1) return 0;
  return sdk::transposed_constant_id(source.constant_id);
}

// Widened weights count against the budget. The scales of codes don't, since the device's own copy of them does.
void store_results(Graph& graph, const Graph& part, std::vector<Tensor> results, Host& host) {
  const std::vector<bool> widened = find_widened(part);
  std::set<ValueId> scales;
  for (const Node& node : graph.nodes) {
    if (node.op == "com.microsoft.MatMulNBits" || node.op == "com.microsoft.GatherBlockQuantized")
      scales.insert(node.input(2));
  }
  std::map<ValueId, uint64_t> transposed;
  for (const Node& node : part.nodes) {
    if (const uint64_t id = transposed_id(part, node)) transposed[node.output()] = id;
  }
  SpillFile file;
  for (size_t i = 0; i < results.size(); ++i) {
    const ValueId id = part.outputs[i].value;
    Tensor result = std::move(results[i]);
    if (widened[id] || transposed.contains(id)) result = file.spill(std::move(result));
    if (widened[id] && !scales.contains(id) && result.bytes() > kAlwaysFoldedBytes)
      with_context([] { return "widening the weights to f32"; }, [&] { result.count_in(host.own_memory()); });
    graph.values[id].set_constant(std::move(result));
    if (transposed.contains(id)) graph.values[id].constant_id = transposed[id];
  }
}

// Results are needed in host memory, so a device in this process is the nearest. If any node is folded, returns
// the old indexes of those that remain.
std::optional<std::vector<size_t>> fold_once(Graph& graph, Host& host) {
  auto [part, rest] = split_off_constants(graph);
  if (part.nodes.empty()) return std::nullopt;
  const DeviceListPtr device_list = host.device_list();
  const bool has_in_process =
      std::ranges::any_of(device_list->devices, [](const DevicePtr& device) { return !device->is_isolated; });
  std::vector<Tensor> results(part.outputs.size());
  try {
    const Progress silences_the_run(Activity::kPreparing, 0);
    Deployment({.host = host, .graph = part, .holds_trials = false, .folds = false},
               {.is_in_process_only = has_in_process})
        .run({}, results);
  } catch (const Error& error) {
    if (error.status() == TENON_INVALID || error.status() == TENON_CANCELLED || error.status() == TENON_OVER_BUDGET)
      throw;
    return std::nullopt;
  }
  store_results(graph, part, std::move(results), host);
  std::vector<Node> nodes;
  for (const size_t i : rest) nodes.push_back(std::move(graph.nodes[i]));
  graph.nodes = std::move(nodes);
  return rest;
}

}  // namespace

bool fold_constants(Graph& graph, Host& host) {
  const bool has_reshaped = reshape_constants(graph);
  return fold_once(graph, host).has_value() || has_reshaped;
}

void fold_lowerings(RoutedGraph& routed, Host& host) {
  Graph& graph = routed.graph;
  if (std::ranges::all_of(graph.nodes, [](const Node& node) { return *node.part_of == '\0'; })) return;
  routed.widen_weights();
  if (auto rest = fold_once(graph, host)) {
    for (size_t& index : *rest) index = routed.origins[index];
    routed.origins = std::move(*rest);
  }
  const std::vector<size_t> uses = use_counts(graph);
  for (size_t i = 0; i < uses.size(); ++i) {
    if (uses[i] == 0) graph.values[i].constant = {};
  }
}

}  // namespace tenon::core
