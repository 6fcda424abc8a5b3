#include "runtime/plan.hpp"

namespace tenon::core {

Plan::Plan(RoutedGraph routed) : routed_(std::move(routed)) {
  std::map<DevicePtr, size_t> numbers;
  std::vector<size_t> devices;
  devices.reserve(routed_.origins.size());
  for (const size_t origin : routed_.origins) {
    devices.push_back(numbers.try_emplace(placements()[origin].device, numbers.size()).first->second);
  }
  for (Partition& part : partition(graph(), devices)) add_stage(std::move(part));
  find_device_values();
}

void Plan::add_stage(Partition partition) {
  Stage& stage = stages_.emplace_back(Stage{.partition = std::move(partition)});
  std::vector<const Node*> nodes;
  DevicePtr device;
  for (size_t i = stage.partition.begin; i < stage.partition.end; ++i) {
    const Node& node = graph().nodes[i];
    if (node.on_host) continue;
    nodes.push_back(&node);
    device = placements()[routed_.origins[i]].device;
    stage.dynamic = node.schema->dynamic;
  }
  if (nodes.empty()) return;

  auto abi = std::make_unique<AbiGraph>(graph().values, nodes, stage.partition.outputs);
  const sdk::GraphView view(abi->abi());
  for (ValueId local = 0; local < view.value_count(); ++local) {
    const ValueId id = abi->host_ids()[local];
    if (view.value(local).kind == TENON_VALUE_INPUT) stage.inputs.push_back(id);
    if (view.value(local).kind == TENON_VALUE_BOUND && !graph().values[id].on_host) stage.watched.push_back(id);
  }
  if (stage.partition.outputs.empty()) return;

  stage.device = device;
  stage.graph = std::move(abi);
  on_device(stage, [&] {
    const tenon_plugin& steps = device->steps();
    stage.program = create_in_plugin(steps.release_program, steps.prepare, device->handle(), stage.graph->abi());
  });
}

void Plan::find_device_values() {
  std::vector<const Device*> homes(graph().values.size());
  for (const Stage& stage : stages_) {
    for (const ValueId id : stage.watched) homes[id] = nullptr;
    if (!stage.device) continue;
    for (const ValueId id : stage.inputs) {
      if (homes[id] != stage.device.get()) homes[id] = nullptr;
    }
    if (stage.dynamic || stage.device->steps().create_buffer == nullptr) continue;
    for (const ValueId id : stage.partition.outputs) homes[id] = stage.device.get();
  }
  for (const Port& output : graph().outputs) homes[output.value] = nullptr;
  for (const Device* home : homes) stays_on_device_.push_back(home != nullptr);
}

void Plan::blame(const Stage& stage, const Error& error) const {
  const tenon_status status = error.status();
  // Bad data and a cancelled run are not the device's doing.
  if (status == TENON_INVALID || status == TENON_CANCELLED) throw error;
  const std::string message = concat(stage.device->label(), ": ", error.what());
  if (status != TENON_UNSUPPORTED && status != TENON_OUT_OF_MEMORY && status != TENON_DEVICE_LOST)
    fail(status, message);
  Refusals nodes;
  for (size_t i = stage.partition.begin; i < stage.partition.end; ++i) {
    nodes[{stage.device.get(), routed_.origins[i]}] = error.what();
  }
  throw Refused(message, status, std::move(nodes));
}

}  // namespace tenon::core
