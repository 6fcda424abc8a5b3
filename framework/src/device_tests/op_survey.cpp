#include "device_tests/op_survey.hpp"

namespace tenon::core {
namespace {

OpSurvey::Answer ask(Host& host, const DevicePtr& device, const Definition& definition,
                     std::vector<LinkPtr>& kept_open) {
  const OpSchema& op = *definition.schema;
  if (op.host || op.name == std::string_view("Identity")) return {"host"};
  Graph example;
  try {
    example = graph_of(example_of(definition));
  } catch (const Error& error) {
    return {"no", concat("the example in its definition is wrong: ", error.what())};
  }
  const RoutedGraph routed = route(example, {&host, {device}});
  if (routed.links.contains(device)) kept_open.push_back(routed.links.at(device));
  const Placement& placement = routed.placements[0];
  if (placement.kind == Placement::Kind::kHost) return {"host"};
  if (!placement.device) return {"no", placement.reason};
  return {routed.graph.nodes[0].op == op.name ? "kernel" : "lowered"};
}

}  // namespace

OpSurvey survey_ops(Host& host) {
  OpSurvey survey;
  std::set<std::string> backends;
  const DeviceListPtr device_list = host.wait_for({DeviceQuery::Coverage::kAll});
  for (const DevicePtr& device : device_list->devices) {
    if (backends.insert(device->backend).second) survey.devices.push_back(device);
  }
  std::vector<LinkPtr> kept_open;
  survey.ops = all_definitions(device_list->custom_ops());
  for (const Definition& op : survey.ops) {
    std::vector<OpSurvey::Answer>& row = survey.answers.emplace_back();
    for (const DevicePtr& device : survey.devices) row.push_back(ask(host, device, op, kept_open));
  }
  return survey;
}

}  // namespace tenon::core
