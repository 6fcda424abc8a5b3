// Where the devices stand for one workload of a graph, going by the policy and by what their trials have shown.
#pragma once

#include "routing/model_verdicts.hpp"
#include "routing/placer.hpp"
#include "routing/summary.hpp"
#include "routing/workload.hpp"

namespace tenon::core {

// A placement that would serve, if it has earned that.
struct Candidate {
  RoutedGraph routed;
  DevicePtr primary;                // has the most nodes that the reference could check; empty if there are none
  bool is_timed = false;            // its speed decides whether it serves
  std::optional<TrialRecord> pass;  // in which this very placement agreed

  bool lacks_check() const { return primary && !pass; }
  bool lacks_time() const { return primary && is_timed && !(pass && pass->is_timed()); }
};

// It goes by the devices and the verdicts as they are when it is made, and waits for devices as place() does.
class WorkloadRanking {
 public:
  // Trials on blank inputs only count if `blank` is their digest.
  WorkloadRanking(const ModelVerdicts& verdicts, const RoutingRequest& request, const Workload& workload,
                  uint64_t blank = 0);

  // Empty if there is none. Nothing is checked or timed then.
  const DevicePtr& reference() const { return reference_; }

  // Whether the app has named the device.
  bool is_named() const { return !request_.preferred.backend.empty(); }

  // Whether any device could take a node from the reference, and whether none of those has had a trial at this size.
  bool is_contested() const { return !contenders_.empty() || awaits_devices(); }
  bool is_untried() const;

  // Whether `policy: fastest` has devices to time that are still to be tested.
  bool awaits_devices() const { return is_race() && device_list_->awaits({}); }

  // The size class of the last trial, for a session that has no inputs yet.
  uint64_t latest_class() const;

  // Why each device that has lost on time did, and how each that is wrong about the model is.
  const std::map<DevicePtr, std::string>& outpaced() const { return outpaced_; }
  const std::map<DevicePtr, std::string>& faults() const { return faults_; }

  // The best placement without those. Some nodes may be left unsupported.
  Candidate best(const Exclusions& exclusions) { return candidate(outpaced_, exclusions); }

  // The device that `best` has yet to be timed against, if there is one, and its placement.
  DevicePtr rival_of(const Candidate& best, const Exclusions& exclusions) const;
  Candidate led_by(const DevicePtr& rival, const Exclusions& exclusions);

  // Every node on the reference, but for those that it doesn't have.
  RoutedGraph baseline(const Exclusions& exclusions) const;

  // Every trial of the graph, at any size.
  std::vector<RoutingSummary::Trial> report() const;

 private:
  struct Contender {
    DevicePtr device;
    DeviceVerdict verdict;
    std::optional<TrialRecord> timing;
    bool has_trial = false;  // at this size
    bool is_idle = false;    // it took no node in one
  };

  Host& host() const { return verdicts_.host(); }
  bool counts(const TrialRecord& trial) const;
  bool goes_by_trials() const;
  bool is_race() const;
  bool is_measured() const;
  bool is_pinned(const DevicePtr& device) const;
  bool is_in_the_running(const Contender& contender) const;
  const Contender* next_after(const DevicePtr& device) const;
  void add_contender(const DevicePtr& device);
  void hold_race();
  void drop_the_slow();
  Exclusions with_faults(Exclusions exclusions) const;
  Candidate candidate(const std::map<DevicePtr, std::string>& demoted, const Exclusions& exclusions);

  const ModelVerdicts& verdicts_;
  RoutingRequest request_;
  Workload workload_;
  uint64_t blank_;
  DeviceListPtr device_list_;
  DevicePtr reference_;
  std::vector<Contender> contenders_;  // in the order in which they are asked
  size_t ahead_ = 0;                   // how many of them are asked before the reference
  std::map<DevicePtr, std::string> outpaced_;
  std::map<DevicePtr, std::string> faults_;
};

// Whether the device lost that trial on time, under any policy that times it.
bool is_outpaced_by_the_reference(const TrialRecord& trial);

// Tells placements apart, and is never 0.
uint64_t placement_digest(std::span<const Placement> placements);

}  // namespace tenon::core
