#include "device_tests/self_test.hpp"

#include "device_tests/known_answers.hpp"
#include "device_tests/one_link.hpp"
#include "graph/passes.hpp"
#include "registry/feature_masking.hpp"
#include "runtime/comparison.hpp"
#include "runtime/execution.hpp"

namespace tenon::core {
namespace {

// Cards that round factors to 10 bits pass, since the cases need no more.
constexpr double kTolerance = 2e-3;

Graph graph_of(const KnownAnswer& test) {
  Graph graph;
  Node node{.op = test.op, .attributes = test.attributes};
  for (const Tensor& input : test.inputs) {
    node.inputs.push_back(graph.add_value("x"));
    graph.values.back() = {.name = "x", .dtype = input.dtype, .ranked = true, .dims = input.dims};
    graph.inputs.push_back({.value = node.inputs.back()});
  }
  for (const Tensor& constant : test.constants)
    node.inputs.push_back(constant ? graph.add_constant(constant) : kNoValue);
  while (node.outputs.size() < test.output_count) node.outputs.push_back(graph.add_value("y"));
  graph.outputs = {{.value = node.outputs[0]}};
  graph.nodes = {node};
  simplify(graph);
  if (test.is_declared_half) graph.values[graph.outputs[0].value].declared_dtype = TENON_F16;
  return graph;
}

void run_case(const KnownAnswer& test, const DevicePtr& device, const LinkPtr& link) {
  OneLink connector(link);
  RoutedGraph routed = route(graph_of(test), {&connector, {device}});
  if (!connector.loss.empty()) fail(TENON_DEVICE_LOST, connector.loss);
  if (!routed.is_complete()) return;
  std::vector<const Tensor*> inputs;
  inputs.reserve(test.inputs.size());
  for (const Tensor& input : test.inputs) inputs.push_back(&input);
  std::array<Tensor, 1> result;
  try {
    const Plan plan(std::move(routed));
    // The device has no kernel for it, and the host would drive the steps.
    if (std::ranges::any_of(plan.graph().nodes, &Node::is_control)) return;
    PlanExecution(plan, nullptr).run(inputs, result, {});
  } catch (const DeviceFailure& failure) {
    // A device may turn a size down as late as this. A model would move on, and get no wrong answer.
    if (failure.status() == TENON_UNSUPPORTED) return;
    fail(failure.status(), failure.site().why);
  }
  const std::string difference =
      describe_difference(result[0], test.expected, test.is_exact ? Tolerance{.negligible = 0} : Tolerance{kTolerance});
  if (!difference.empty())
    throw WrongAnswer(concat("the self-test of ", test.op, " gave a wrong answer: ", difference));
}

}  // namespace

void run_self_test(const DevicePtr& device, const LinkPtr& link) {
  std::vector<KnownAnswer> tests = known_answers();
  // The reference has no workgroups and no driver, and making a host waits for its test.
  if (!device->declares_reference()) std::ranges::move(demanding_known_answers(), std::back_inserter(tests));
  for (const KnownAnswer& test : tests) {
    try {
      run_case(test, device, link);
    } catch (const WrongAnswer&) {
      throw;
    } catch (const Error& error) {
      fail(error.status(), "the self-test of ", test.op, " failed: ", error.what());
    }
  }
}

}  // namespace tenon::core
