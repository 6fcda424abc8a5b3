#include "runtime/op_survey.hpp"

#include "graph/example.hpp"

namespace tenon::core {
namespace {

OpSurvey::Answer ask(Host& host, const DevicePtr& device, const OpSchema& op, std::vector<LinkPtr>& kept_open) {
  if (op.host || op.name == std::string_view("Identity")) return {"host"};
  const RoutedGraph routed = route(example_of(op), {&host, {device}});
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
  const RosterPtr roster = host.wait_for({Wish::Reach::kAll});
  for (const DevicePtr& device : roster->devices) {
    if (backends.insert(device->backend).second) survey.devices.push_back(device);
  }
  std::vector<LinkPtr> kept_open;
  for (const OpSchema& op : op_schemas()) {
    std::vector<OpSurvey::Answer>& row = survey.answers.emplace_back();
    for (const DevicePtr& device : survey.devices) row.push_back(ask(host, device, op, kept_open));
  }
  return survey;
}

}  // namespace tenon::core
