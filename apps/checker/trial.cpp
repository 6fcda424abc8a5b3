#include "trial.hpp"

#include "device_tests/one_link.hpp"
#include "graph/passes.hpp"
#include "runtime/comparison.hpp"
#include "runtime/deployment.hpp"
#include "runtime/pipeline.hpp"

namespace tenon::checker {
namespace {

// Cards that round factors to 10 bits pass.
constexpr double kTolerance = 5e-3;

std::vector<const Tensor*> fed_inputs(const Example& example) {
  std::vector<const Tensor*> inputs;
  for (size_t i = 0; i < example.inputs.size(); ++i) {
    if (example.is_fed(i)) inputs.push_back(&example.inputs[i]);
  }
  return inputs;
}

// A tensor whose memory, and that around it, is filled with one byte.
class Guarded {
 public:
  Guarded(const Tensor& like, std::byte filling)
      : filling_(filling),
        start_(kGuard + sdk::dtype_alignment(like.dtype)),
        block_(Tensor::allocate(TENON_U8, Dims{static_cast<int64_t>(like.bytes() + 3 * kGuard)})) {
    std::fill_n(block_.data, block_.bytes(), filling);
    tensor = {like.dtype, like.dims, block_.data + start_};
  }

  bool is_filling(const std::byte* from, size_t count) const {
    return std::all_of(from, from + count, [&](std::byte each) { return each == filling_; });
  }
  bool has_whole_guards() const {
    return is_filling(block_.data, start_) && is_filling(tensor.data + tensor.bytes(), kGuard);
  }

  Tensor tensor;

 private:
  static constexpr size_t kGuard = 256;
  std::byte filling_;
  size_t start_;
  Tensor block_;
};

// Nothing if the device turns it down. `results` are in the guarded tensors, but for strings and open shapes.
std::optional<std::vector<Guarded>> run_guarded(PlanExecution& execution, const Example& example,
                                                const std::vector<Tensor>& expected, std::byte filling,
                                                std::vector<Tensor>& results) {
  Example copy = example;
  std::vector<Guarded> inputs;
  for (size_t i = 0; i < copy.inputs.size(); ++i) {
    if (!copy.is_fed(i)) continue;
    copy.inputs[i] = inputs.emplace_back(example.inputs[i], filling).tensor;
    std::copy_n(example.inputs[i].data, example.inputs[i].bytes(), copy.inputs[i].data);
  }
  std::vector<Guarded> outputs;
  results.clear();
  for (const Tensor& each : expected)
    results.push_back(each && each.dtype != TENON_STRING ? outputs.emplace_back(each, filling).tensor : Tensor());
  if (!run_plainly(execution, copy, results)) return std::nullopt;
  for (size_t i = 0; i < copy.inputs.size(); ++i) {
    const Tensor& given = example.inputs[i];
    require(!given || std::equal(given.data, given.data + given.bytes(), copy.inputs[i].data),
            concat("it changed input ", i), "Never write to an input: a run that fails is replayed from them.");
  }
  require(std::ranges::all_of(inputs, &Guarded::has_whole_guards) &&
              std::ranges::all_of(outputs, &Guarded::has_whole_guards),
          "it wrote outside a tensor", "Check the bounds of the last, partial block, and of an empty tensor.");
  return outputs;
}

void require_all_written(const Guarded& one, const Guarded& other) {
  const size_t size = sdk::dtype_size(one.tensor.dtype);
  for (size_t at = 0; at < one.tensor.bytes(); at += size) {
    if (one.is_filling(one.tensor.data + at, size) && other.is_filling(other.tensor.data + at, size))
      throw Fault{concat("it left element ", at / size, " unwritten"),
                  "Write each element of each output: its memory isn't cleared."};
  }
}

}  // namespace

std::shared_ptr<Host> reference_host(const Path& library_folder) {
  HostSetup setup{shipped_config({})};
  for (const PluginFile& file : find_plugins(std::array{library_folder / "tenon" / "plugins"}, setup.log)) {
    if (setup.config.backend(file.name).isolation == "none")
      setup.linked_plugins.push_back({file.name, load_plugin_table(file.path)});
  }
  return std::make_shared<Host>(std::move(setup));
}

std::vector<Tensor> expected_of(Host& reference, const Example& example) try {
  Example fixed = example;
  fixed.has_free_sizes = false;
  const Graph graph = graph_of(fixed);
  if (!graph.nodes[0].problem.empty()) return {};
  std::vector<Tensor> outputs(graph.outputs.size());
  if (!example.op.custom) {
    const Graph simple = optimized(graph, reference);
    Deployment({reference, simple}, {.is_in_process_only = true}).run(fed_inputs(fixed), outputs);
    return outputs;
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Value& value = graph.values[graph.outputs[i].value];
    if (value.has_shape()) outputs[i] = {value.dtype, value.dims};
  }
  return outputs;
} catch (const Error&) {
  return {};
}

std::string why_declined(const OpenDevice& device, const Graph& graph) {
  const std::array nodes{graph.nodes.data()};
  return device.link->reasons_to_decline(export_nodes(graph.values, nodes).graph->abi())[0];
}

std::unique_ptr<Plan> prepared(const OpenDevice& device, const Example& example) {
  Graph graph;
  try {
    graph = graph_of(example);
    if (!graph.nodes[0].problem.empty()) return nullptr;
    simplify(graph);
    widen_halves(graph);
  } catch (const Error&) {
    return nullptr;
  }
  if (graph.nodes.size() != 1 || graph.nodes[0].on_host || !why_declined(device, graph).empty()) return nullptr;
  OneLink connector(device.link);
  RoutedGraph routed = route(graph, {&connector, {device.device}});
  require(routed.is_complete(), "it accepted the node, and then said: " + routed.placements[0].reason,
          "Give the same verdict each time.");
  try {
    return std::make_unique<Plan>(std::move(routed));
  } catch (const DeviceFailure& failure) {
    if (failure.status() == TENON_UNSUPPORTED) return nullptr;
    fail(failure.status(), failure.site().why);
  }
}

bool run_plainly(PlanExecution& execution, const Example& example, std::span<Tensor> outputs) try {
  execution.run(fed_inputs(example), outputs, {});
  return true;
} catch (const DeviceFailure& failure) {
  if (failure.status() == TENON_UNSUPPORTED) return false;
  fail(failure.status(), failure.site().why);
}

bool run_and_compare(PlanExecution& execution, const Example& example, const std::vector<Tensor>& expected) {
  std::vector<Tensor> results;
  const auto outputs = run_guarded(execution, example, expected, std::byte{0xff}, results);
  if (!outputs) return false;
  if (example.op.custom) {
    const auto again = run_guarded(execution, example, expected, std::byte{0x55}, results);
    for (size_t i = 0; again && i < again->size(); ++i) require_all_written((*outputs)[i], (*again)[i]);
    return true;
  }
  for (size_t i = 0; i < results.size(); ++i) {
    const std::string difference = describe_difference(results[i], expected[i], {kTolerance});
    require(difference.empty(), concat("in output ", i, ", ", difference),
            "Compute what the op's definition says, or decline such a node.");
  }
  return true;
}

}  // namespace tenon::checker
