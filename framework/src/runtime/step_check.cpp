#include "runtime/step_check.hpp"

#include <cmath>

#include "base/text.hpp"
#include "routing/cost.hpp"
#include "runtime/comparison.hpp"
#include "runtime/deployment.hpp"

namespace tenon::core {
namespace {

bool lacks_room(const Error& error) {
  return error.status() == TENON_OVER_BUDGET || error.status() == TENON_OUT_OF_MEMORY;
}

Tolerance tolerance_of(const Node& node, const Piece& piece, const Tensor& result) {
  static const std::set<std::string_view> kWithoutSums{"activation", "binary", "indexing", "movement", "unary"};
  Tolerance tolerance{kDeviceTolerance, kWithoutSums.contains(node.schema->family)};
  double usual = 0;
  for (const Tensor& input : piece.feeds) usual = std::max(usual, usual_magnitude(input));
  if (usual > 0) tolerance.negligible *= usual;
  if (may_round_to_bytes(node)) tolerance.share *= 5;
  // A quotient's last bit can tip its rounding to the next level.
  if (node.schema->quantizes) {
    tolerance.whole = 1;
    if (sdk::dtype_size(result.dtype) == 1) tolerance.share = 0.5;
  }
  return tolerance;
}

// Devices honestly differ in how far a NaN spreads, and in whether a product's padding meets an infinity.
std::optional<Tensors> without_nans(const Node& node, Tensors inputs) {
  const bool drops_infinities = node.schema->family == std::string_view("linear") || node.spelled_as != nullptr ||
                                node.op == "com.microsoft.MatMulNBits";
  bool has_changed = false;
  for (Tensor& input : inputs) {
    if (!sdk::is_float(input.dtype)) continue;
    const Tensor given = input;
    for (size_t i = 0, count = static_cast<size_t>(sdk::element_count(input.dims)); i < count; ++i) {
      const auto value = sdk::load_as<double>(given.dtype, given.data, i);
      if (!std::isnan(value) && !(drops_infinities && std::isinf(value))) continue;
      if (input.data == given.data) input = Tensor::copy_of(given.dtype, given.dims, given.data);
      sdk::store_as(input.dtype, input.data, i, 1);
      has_changed = true;
    }
  }
  return has_changed ? std::optional(std::move(inputs)) : std::nullopt;
}

// Steps that share it use the same kernels in the same way.
std::string signature_of(const Node& node, const Device& device, const Piece& piece) {
  std::string text = device.label() + node.op;
  for (const Value& value : piece.graph.values)
    text += concat(value.constant ? " =" : " ", sdk::type_text(value.dtype, value.dims));
  for (const Attribute& attribute : node.attributes) {
    text += concat(attribute.name, DimsView(attribute.integers), attribute.text);
    encode(text, attribute.reals);
  }
  return text;
}

double flops_of(const Piece& piece) { return Costs(piece.graph, {}).total_flops(); }

class StepChecker {
 public:
  StepChecker(const StepCheck& check, const RunOptions& options) : check_(check), options_(options) {}

  // One output for each that the node has.
  Tensors step(size_t index, const Tensors& inputs) {
    const Node& node = check_.graph.nodes[index];
    if (node.is_control()) return run_control_node(node, inputs);
    const DevicePtr& device = check_.placements.empty() ? check_.reference : check_.placements[index].device;
    const Piece piece(check_.graph, node, inputs);
    std::optional<Tensors> actual;
    if (device && device != check_.reference) actual = on_device(index, piece);
    if (!actual) {
      double seconds = 0;
      Tensors outputs = run_once(check_.host, piece.graph, check_.reference, false, piece.feeds, options_, &seconds);
      results.reference_seconds += seconds;
      return outputs;
    }
    if (results.fault) return {};
    const std::string signature = signature_of(node, *device, piece);
    auto seen = seen_.find(signature);
    const double seconds = seen != seen_.end() ? seen->second : compare(index, inputs, piece, *actual);
    if (check_.most_flops && blank_digest(pointers_to(piece.feeds)) == 0) seen_[signature] = seconds;
    results.reference_seconds += seconds;
    return *actual;
  }

  StepResults results;

 private:
  Tensors run_control_node(const Node& node, Tensors inputs) const {
    for (Tensor& input : inputs) {
      if (!input.is_aligned()) input = Tensor::copy_of(input.dtype, input.dims, input.data);
    }
    Tensors outputs(node.outputs.size());
    BodyMemo memo;
    run_control(node, inputs, outputs, check_.bodies, options_.derived(node.outputs.empty() ? 0 : node.outputs.back()),
                memo);
    Tensors present;
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      if (node.outputs[i] != kNoValue) present.push_back(outputs[i]);
    }
    return present;
  }

  void blame(size_t index, const std::string& what) {
    results.fault = {check_.placements[index].device, concat("disagrees with ", check_.reference->label(), " at ",
                                                             check_.graph.nodes[index].label(), ": ", what)};
  }

  // Nothing if the device declines the node alone.
  std::optional<Tensors> on_device(size_t index, const Piece& piece) {
    const DevicePtr& device = check_.placements[index].device;
    try {
      return run_once(check_.host, piece.graph, device, true, piece.feeds, options_);
    } catch (const Error& error) {
      if (error.status() == TENON_UNSUPPORTED) return std::nullopt;
      if (error.status() == TENON_CANCELLED || error.status() == TENON_OVER_BUDGET) throw;
      if (error.status() != TENON_INVALID)
        throw DeviceFailure(error.status(), {.device = device, .nodes = {index}, .why = error.what()});
      run_once(check_.host, piece.graph, check_.reference, false, piece.feeds, options_);
      blame(index, concat("it rejects good data: ", error.what()));
      return Tensors();
    }
  }

  std::optional<Tensors> cut(const Node& node, const Tensors& inputs) const {
    const auto suits = [&](const Tensors& smaller) {
      return sdk::catch_all([&] { Piece(check_.graph, node, smaller); }, [](tenon_status, const char*) {}) == TENON_OK;
    };
    return halved(
        inputs, [&](size_t input) { return Piece::is_fed(check_.graph, node, input); }, suits);
  }

  // Returns about how long the reference would take for the whole step.
  double compare(size_t index, Tensors inputs, const Piece& whole, const Tensors& actual) {
    const Node& node = check_.graph.nodes[index];
    for (bool is_whole = true;; is_whole = false) {
      const Piece piece(check_.graph, node, inputs);
      std::optional<Tensors> next;
      if (check_.most_flops && flops_of(piece) > *check_.most_flops) next = cut(node, inputs);
      try {
        if (!next) {
          double seconds = 0;
          const Tensors expected =
              run_once(check_.host, piece.graph, check_.reference, true, piece.feeds, options_, &seconds);
          const std::string difference =
              difference_of(node, piece, is_whole ? actual : on_device(index, piece).value_or(expected), expected);
          if (!difference.empty()) next = without_nans(node, inputs);
          if (!difference.empty() && !next) blame(index, difference);
          if (!next) return seconds * (flops_of(whole) + 1) / (flops_of(piece) + 1);
        }
      } catch (const Error& error) {
        // The reference lacks the op, or an index doesn't suit what is left of its table.
        if (error.status() == TENON_UNSUPPORTED || (error.status() == TENON_INVALID && !is_whole)) return 0;
        if (lacks_room(error)) next = cut(node, inputs);
        if (!next) throw;
      }
      inputs = std::move(*next);
    }
  }

  static std::string difference_of(const Node& node, const Piece& piece, const Tensors& actual,
                                   const Tensors& expected) {
    for (size_t i = 0; i < actual.size(); ++i) {
      std::string difference = describe_difference(actual[i], expected[i], tolerance_of(node, piece, expected[i]));
      if (!difference.empty()) return difference;
    }
    return "";
  }

  const StepCheck& check_;
  const RunOptions& options_;
  std::map<std::string, double> seen_;  // the reference's time for each signature
};

}  // namespace

StepResults check_steps(const StepCheck& check, std::span<const Tensor> inputs, std::span<const Port> kept,
                        const RunOptions& options) {
  const Graph& graph = check.graph;
  Tensors values(graph.values.size());
  for (size_t id = 0; id < values.size(); ++id) values[id] = graph.values[id].constant;
  for (size_t i = 0; i < inputs.size(); ++i) values[graph.inputs[i].value] = inputs[i];
  std::vector<size_t> uses = use_counts(graph);
  for (const Port& port : kept) ++uses[port.value];

  StepChecker checker(check, options);
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    throw_if_cancelled();
    const Node& node = graph.nodes[index];
    Tensors read;
    for (const ValueId id : node.inputs) {
      read.push_back(id != kNoValue ? values[id] : Tensor());
      if (id != kNoValue && --uses[id] == 0) values[id] = {};
    }
    Tensors outputs = checker.step(index, read);
    if (checker.results.fault) return checker.results;
    auto next = outputs.begin();
    for (const ValueId id : node.outputs) {
      if (id != kNoValue) values[id] = std::move(*next++);
    }
  }
  for (const Port& port : kept) checker.results.kept.push_back(values[port.value]);
  return checker.results;
}

Tensors run_once(Host& host, const Graph& graph, const DevicePtr& device, bool strict, std::span<const Tensor> inputs,
                 const RunOptions& options, double* seconds) {
  Deployment deployment({.host = host, .graph = graph, .holds_trials = false},
                        {.preferred = DeviceSelector::parse(device->label()), .strict = strict, .is_baseline = true});
  deployment.prepare();
  Tensors outputs(graph.outputs.size());
  const int64_t start = host.setup().now();
  deployment.run(pointers_to(inputs), outputs, options);
  if (seconds != nullptr) *seconds = static_cast<double>(host.setup().now() - start) / 1e9;
  return outputs;
}

}  // namespace tenon::core
