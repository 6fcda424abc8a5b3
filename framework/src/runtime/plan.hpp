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
  std::unique_ptr<AbiGraph> graph;
  Owned<tenon_program> program;
  std::vector<ValueId> inputs;

  std::vector<ValueId> watched;  // inputs and computed values whose contents decide this stage's shapes
  bool dynamic = false;          // the plugin tells the outputs' shapes as it runs
};

// A device failed in a way that another might not.
class Refused : public Error {
 public:
  Refused(const std::string& message, tenon_status status, Refusals nodes)
      : Error(status, message), nodes_(std::make_shared<Refusals>(std::move(nodes))) {}
  const Refusals& nodes() const { return *nodes_; }

 private:
  std::shared_ptr<const Refusals> nodes_;
};

class Plan {
 public:
  // Every node must have a place. Throws Refused if a device can't prepare its part.
  explicit Plan(RoutedGraph routed);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const Graph& graph() const { return routed_.graph; }
  const std::vector<Placement>& placements() const { return routed_.placements; }
  const std::vector<Stage>& stages() const { return stages_; }

  // Whether a stage's output is only ever read on its own device, which has memory to keep it in.
  bool stays_on_device(ValueId id) const { return stays_on_device_[id]; }

  // Runs calls to a stage's device. Their errors gain the device's name, and become Refused where that may help.
  template <class Body>
  void on_device(const Stage& stage, const Body& body) const {
    try {
      body();
    } catch (const Error& error) {
      blame(stage, error);
    }
  }

 private:
  void add_stage(Partition partition);
  void find_device_values();
  [[noreturn]] void blame(const Stage& stage, const Error& error) const;

  RoutedGraph routed_;
  std::vector<Stage> stages_;
  std::vector<bool> stays_on_device_;
};

}  // namespace tenon::core
