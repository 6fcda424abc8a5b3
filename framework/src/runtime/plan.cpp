#include "runtime/plan.hpp"

#include "base/cancel.hpp"
#include "base/progress.hpp"

namespace tenon::core {

Plan::Plan(RoutedGraph routed) : routed_(std::move(routed)) {
  Progress progress(Activity::kPreparing, graph().nodes.size());
  routed_.widen_weights();
  for (Partition& part : partition(graph(), routed_.device_numbers())) {
    throw_if_cancelled();
    add_stage(std::move(part));
    progress.reach(stages_.back().partition.end);
  }
  routed_.links.clear();
  find_device_values();
}

void Plan::add_stage(Partition partition) {
  Stage& stage = stages_.emplace_back(Stage{.partition = std::move(partition)});
  std::vector<const Node*> nodes;
  DevicePtr device;
  for (size_t i = stage.partition.begin; i < stage.partition.end; ++i) {
    const Node& node = graph().nodes[i];
    if (node.on_host || node.is_control()) continue;
    nodes.push_back(&node);
    stage.origins.push_back(routed_.origins[i]);
    device = routed_.device_of(i);
    stage.dynamic = node.schema->dynamic;
  }
  if (nodes.empty()) return;

  ExportedNodes exported = export_nodes(graph().values, nodes, stage.partition.outputs);
  const sdk::GraphView view(exported.graph->abi());
  for (ValueId local = 0; local < view.value_count(); ++local) {
    const ValueId id = exported.host_ids[local];
    if (view.value(local).kind == TENON_VALUE_INPUT) stage.inputs.push_back(id);
    if (view.value(local).kind == TENON_VALUE_BOUND && !graph().values[id].on_host) stage.watched.push_back(id);
  }
  if (stage.partition.outputs.empty()) return;

  stage.device = device;
  stage.link = routed_.links.at(device);
  stage.graph = std::move(exported.graph);
  stage.host_ids = std::move(exported.host_ids);
  on_device(stage, [&] {
    const tenon_plugin& steps = stage.link->steps();
    stage.program = create_in_plugin(steps.release_program, steps.prepare, stage.link->handle(), stage.graph->abi());
  });
}

void Plan::find_device_values() {
  std::vector<const Device*> owners(graph().values.size());
  for (const Stage& stage : stages_) {
    for (const ValueId id : stage.watched) owners[id] = nullptr;
    if (const Node& first = graph().nodes[stage.partition.begin]; first.is_control()) {
      for (const ValueId id : first.inputs) {
        if (id != kNoValue) owners[id] = nullptr;
      }
    }
    if (!stage.device) continue;
    for (const ValueId id : stage.inputs) {
      if (owners[id] != stage.device.get()) owners[id] = nullptr;
    }
    if (stage.dynamic || !stage.link->has_buffers()) continue;
    for (const ValueId id : stage.partition.outputs)
      owners[id] = graph().values[id].dtype != TENON_STRING ? stage.device.get() : nullptr;
  }
  for (const Port& output : graph().outputs) owners[output.value] = nullptr;
  for (const Device* owner : owners) stays_on_device_.push_back(owner != nullptr);
}

void Plan::rethrow_for_device(const Stage& stage, const Error& error) {
  // Bad data, the budget and a cancelled run are not the device's doing.
  const tenon_status status = error.status();
  if (status == TENON_OVER_BUDGET) fail(status, stage.device->label(), ": ", error.what());
  if (status == TENON_INVALID || (status == TENON_CANCELLED && is_cancelled())) throw error;
  throw DeviceFailure(status == TENON_CANCELLED || status == TENON_DATA_LOST ? TENON_FAILED : status,
                      {stage.device, stage.link, stage.origins, error.what()});
}

}  // namespace tenon::core
