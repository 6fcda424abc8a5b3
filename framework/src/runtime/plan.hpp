// A routed graph, prepared on its devices. It is immutable, and the executions that run it share it.
#pragma once

#include "routing/abi_export.hpp"
#include "routing/partition.hpp"
#include "routing/router.hpp"

namespace tenon::core {

struct Stage {
  Partition partition;

  // These are empty if there is nothing to compute but shapes.
  DevicePtr device;
  LinkPtr link;
  std::unique_ptr<AbiGraph> graph;
  std::vector<ValueId> host_ids;  // by that graph's values
  Owned<tenon_program> program;
  std::vector<ValueId> inputs;
  std::vector<size_t> origins;  // the placement of each of its graph's nodes

  std::vector<ValueId> watched;  // inputs and computed values whose contents decide this stage's shapes
  bool dynamic = false;          // the plugin tells the outputs' shapes as it runs
};

struct FailureSite {
  DevicePtr device;
  LinkPtr link;
  std::vector<size_t> nodes;  // by placement
  std::string why;
  bool was_lost_before = false;  // the device wasn't even called
};

// A device failed in a way that another might not.
class DeviceFailure : public Error {
 public:
  DeviceFailure(tenon_status status, FailureSite site)
      : Error(status, concat(site.device->label(), ": ", site.why)),
        site_(std::make_shared<FailureSite>(std::move(site))) {}
  const FailureSite& site() const { return *site_; }

 private:
  std::shared_ptr<const FailureSite> site_;
};

class Plan {
 public:
  // Every node must have a place. Throws DeviceFailure if a device can't prepare its part.
  explicit Plan(RoutedGraph routed);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const RoutedGraph& routed() const { return routed_; }
  const Graph& graph() const { return routed_.graph; }
  const std::vector<Placement>& placements() const { return routed_.placements; }
  const std::vector<Stage>& stages() const { return stages_; }

  bool uses(const DevicePtr& device) const { return std::ranges::count(stages_, device, &Stage::device) != 0; }

  // Whether a stage's output is only ever read on its own device, which has memory to keep it in.
  bool stays_on_device(ValueId id) const { return stays_on_device_[id]; }

  // Runs calls to a stage's device. Their errors gain the device's name, and become DeviceFailure where that may help.
  template <class Body>
  void on_device(const Stage& stage, const Body& body) const {
    if (stage.link->is_lost())
      throw DeviceFailure(TENON_DEVICE_LOST, {stage.device, stage.link, {}, "it has been lost", true});
    try {
      body();
    } catch (const Error& error) {
      rethrow_for_device(stage, error);
    }
  }

 private:
  void add_stage(Partition partition);
  void find_device_values();
  [[noreturn]] static void rethrow_for_device(const Stage& stage, const Error& error);

  RoutedGraph routed_;
  std::vector<Stage> stages_;
  std::vector<bool> stays_on_device_;
};

}  // namespace tenon::core
