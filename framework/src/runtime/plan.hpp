// A routed graph, prepared on its devices. It is immutable, and the executions that run it share it.
#pragma once

#include "routing/abi_graph.hpp"
#include "routing/partition.hpp"
#include "routing/router.hpp"

namespace tenon::core {

struct Stage {
  Partition partition;

  // These are empty if there is nothing to compute but shapes.
  DevicePtr device;
  LinkPtr link;
  std::unique_ptr<AbiGraph> graph;
  Owned<tenon_program> program;
  std::vector<ValueId> inputs;
  std::vector<size_t> origins;  // the placement of each of its graph's nodes

  std::vector<ValueId> watched;  // inputs and computed values whose contents decide this stage's shapes
  bool dynamic = false;          // the plugin tells the outputs' shapes as it runs
};

struct Blame {
  DevicePtr device;
  LinkPtr link;
  std::vector<size_t> nodes;  // by placement
  std::string why;
  bool was_lost_before = false;  // the device wasn't even called
};

// A device failed in a way that another might not.
class Refused : public Error {
 public:
  Refused(tenon_status status, Blame blame)
      : Error(status, concat(blame.device->label(), ": ", blame.why)),
        blame_(std::make_shared<Blame>(std::move(blame))) {}
  const Blame& blame() const { return *blame_; }

 private:
  std::shared_ptr<const Blame> blame_;
};

class Plan {
 public:
  // Every node must have a place. Throws Refused if a device can't prepare its part.
  explicit Plan(RoutedGraph routed);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const RoutedGraph& routed() const { return routed_; }
  const Graph& graph() const { return routed_.graph; }
  const std::vector<Placement>& placements() const { return routed_.placements; }
  const std::vector<Stage>& stages() const { return stages_; }

  // Whether it sends a node to a worker that nobody named.
  bool offloads_by_choice() const { return offloads_by_choice_; }

  bool uses(const DevicePtr& device) const { return std::ranges::count(stages_, device, &Stage::device) != 0; }

  // Whether a stage's output is only ever read on its own device, which has memory to keep it in.
  bool stays_on_device(ValueId id) const { return stays_on_device_[id]; }

  // Runs calls to a stage's device. Their errors gain the device's name, and become Refused where that may help.
  template <class Body>
  void on_device(const Stage& stage, const Body& body) const {
    if (stage.link->is_lost())
      throw Refused(TENON_DEVICE_LOST, {stage.device, stage.link, {}, "it has been lost", true});
    try {
      body();
    } catch (const Error& error) {
      blame(stage, error);
    }
  }

 private:
  void add_stage(Partition partition);
  void find_device_values();
  [[noreturn]] static void blame(const Stage& stage, const Error& error);

  RoutedGraph routed_;
  std::vector<Stage> stages_;
  std::vector<bool> stays_on_device_;
  bool offloads_by_choice_ = false;
};

}  // namespace tenon::core
