// The part of Deployment that decides when trials are held, and acts on their outcomes.
#include "base/text.hpp"
#include "runtime/bodies.hpp"

namespace tenon::core {

// Whether the check comes before the result, since the reference may not or can't answer meanwhile.
bool Deployment::waits_for_trial(const WorkloadRanking& ranking, const Workload& workload,
                                 const Exclusions& exclusions) const {
  if (!ranking.reference()) return false;
  const Config& config = setup_.host.config();
  const RoutingRequest own = routing_request();
  const std::string reference = ranking.reference()->label();
  const bool has_failed =
      std::ranges::any_of(exclusions, [&](const auto& each) { return each.first.first == reference; });
  if (own.strict || own.is_in_process_only || config.memory_budget_mb != 0 || has_failed) return true;
  return !has_lost_a_device_ && (config.verify == "first_run" || ranking.is_named() || workload.input_device ||
                                 is_too_heavy_for_the_reference(setup_.host, workload.flops));
}

// Returns the candidate's plan.
std::shared_ptr<ExecutionPool> Deployment::hold_trial_of(Candidate candidate, const WorkloadRanking& ranking,
                                                         const Exclusions& exclusions, const TrialRequest& trial) {
  Host& host = setup_.host;
  std::shared_ptr<ExecutionPool> pool = prepared(std::move(candidate.routed));
  if (host.config().memory_budget_mb != 0) trim();
  const auto prepare_baseline = [&] { return prepared_baseline(ranking, exclusions); };
  TrialOutcome outcome =
      hold_trial({host, setup_.graph, *bodies_, ranking.reference(), prepare_baseline, candidate.primary, *pool,
                  candidate.is_timed, trial.patience, trial.meanwhile != nullptr && !trial.meanwhile->primary},
                 trial.sample);

  const auto tell = [&](EventKind kind, const Device& device, const std::string& what, tenon_log_level level) {
    const std::string name = setup_.name.empty() ? setup_.graph.nodes.back().op : setup_.name;
    host.post({kind, device.backend, device.id, concat(name, ": ", device.label(), what), level});
  };
  if (const std::optional<Fault>& fault = outcome.fault) {
    verdicts_.add_fault(*fault->device, "it " + fault->what);
    has_told_of_a_fault_ = true;
    tell(EventKind::kResultRejected, *fault->device, ' ' + fault->what, TENON_LOG_WARNING);
    return pool;
  }
  TrialRecord& record = outcome.record;
  record.size_class = trial.workload.size_class;
  record.blank = trial.blank;
  if (const Assignment* meanwhile = trial.meanwhile; meanwhile != nullptr && !meanwhile->primary)
    record.reference_seconds =
        std::min(record.reference_seconds, static_cast<double>(meanwhile->least_nanoseconds) / 1e9);
  verdicts_.add_trial(*candidate.primary, record, outcome.first_run_seconds);
  const WorkloadRanking after(verdicts_, routing_request(), trial.workload, trial.blank);
  for (const auto& [device, why] : after.outpaced()) {
    const bool is_news = !ranking.outpaced().contains(device) || device == candidate.primary;
    if (is_news && !why.empty() && device != after.reference())
      tell(EventKind::kDeviceOutpaced, *device, " is passed over: " + why, TENON_LOG_INFO);
  }
  return pool;
}

void Deployment::start_trials(const AssignmentPtr& assignment, InputList inputs, const RunOptions& options) {
  const bool is_on_device =
      std::ranges::any_of(inputs, [](const Tensor* input) { return input->on_device != nullptr; });
  if (blank_digest(is_on_device ? pointers_to(Sample::of(inputs, options, false).inputs) : inputs) != 0) return;
  std::counting_semaphore<>& places = setup_.host.verdicts().places_in_line;
  if (!places.try_acquire()) return;
  const std::shared_ptr<void> place(nullptr, [&places](void* /*nothing*/) { places.release(); });
  if (!assignment->wants_inputs.exchange(false)) return;
  assignment->trial_elements = element_total(inputs);
  jobs_.start(
      [this, assignment, place, sample = Sample::of(inputs, options, true)] { hold_trials(*assignment, sample); });
}

// The best placement is tried until one has earned the workload. That serves from then on, while its rivals are timed.
void Deployment::hold_trials(const Assignment& assignment, const Sample& sample) {
  Host& host = setup_.host;
  const std::unique_lock turn = lock_unless_cancelled(host.verdicts().turn);
  AssignmentRequest request{.workload = assignment.workload, .ends_trials = true};
  std::shared_ptr<ExecutionPool> tried;
  const auto move = [&] {
    const std::unique_lock lock = lock_unless_cancelled(planning_mutex_);
    AssignmentRequest own = request;
    assign(own);
    // A warm-up on blank inputs of another size would keep the reference's weights for good.
    assignments_.remove_if([](const Assignment& each) { return each.wants_inputs && !each.primary; });
    tried = nullptr;
  };
  for (bool is_over = false; !is_over;) {
    Exclusions all = exclusions();
    all.insert(request.passing.begin(), request.passing.end());
    try {
      if (WorkloadRanking(verdicts_, routing_request(), request.workload).awaits_devices())
        host.wait_for({DeviceQuery::Coverage::kAll});
      WorkloadRanking ranking(verdicts_, routing_request(), request.workload);
      Candidate next = ranking.best(all);
      require_all_placed(next.routed.placements);
      TrialRequest trial{request.workload, sample, 0, Milliseconds(host.config().run_timeout_ms), &assignment};
      if (!next.lacks_time() && !(verifies() && next.lacks_check())) {
        move();
        const DevicePtr rival = ranking.rival_of(next, all);
        if (!rival) return;
        next = ranking.led_by(rival, all);
        trial.patience = kTimeToCompile;
        if (next.primary != rival || !next.is_timed || !next.routed.is_complete()) {
          verdicts_.add_trial(*rival, {request.workload.size_class});
          continue;
        }
      }
      tried = nullptr;
      tried = hold_trial_of(std::move(next), ranking, all, trial);
    } catch (const DeviceFailure& failure) {
      Exclusions lasting;
      note(failure, lasting, request.passing);
      if (failure.status() != TENON_DEVICE_LOST)
        host.log()(TENON_LOG_WARNING, concat(setup_.name, " has failed a trial on ", failure.what()));
      const std::lock_guard lock(state_mutex_);
      exclusions_.merge(lasting);
    } catch (const Error& error) {
      throw_if_cancelled();
      host.log()(TENON_LOG_INFO, concat(setup_.name, " can't have its trial: ", error.what()));
      is_over = true;
    }
  }
  move();
}

}  // namespace tenon::core
