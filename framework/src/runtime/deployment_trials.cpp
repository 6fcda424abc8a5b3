// The part of Deployment that decides when trials are held, and acts on their outcomes.
#include "base/text.hpp"
#include "runtime/bodies.hpp"

namespace tenon::core {

// Whether the check comes before the result, since the reference may not or can't answer meanwhile.
bool Deployment::waits_for_trial(const Standings& standings, const Workload& workload, const Refusals& refusals) const {
  if (!standings.reference()) return false;
  const Config& config = setup_.host.config();
  const Aim own = aim();
  const std::string reference = standings.reference()->label();
  const bool has_failed =
      std::ranges::any_of(refusals, [&](const auto& each) { return each.first.first == reference; });
  if (own.strict || own.is_home_only || config.memory_budget_mb != 0 || has_failed) return true;
  return !has_lost_a_device_ && (config.verify == "first_run" || standings.is_named() || workload.home ||
                                 is_too_heavy_for_the_reference(setup_.host, workload.flops));
}

// Returns the candidate's plan.
std::shared_ptr<ExecutionPool> Deployment::try_out(Candidate candidate, const Standings& standings,
                                                   const Refusals& refusals, const Hearing& hearing) {
  Host& host = setup_.host;
  std::shared_ptr<ExecutionPool> pool = prepared(std::move(candidate.routed));
  if (host.config().memory_budget_mb != 0) trim();
  const auto prepare_baseline = [&] { return prepared_baseline(standings, refusals); };
  TrialOutcome outcome = hold_trial({host, setup_.graph, *bodies_, standings.reference(), prepare_baseline,
                                     candidate.lead, *pool, candidate.is_timed, hearing.patience},
                                    hearing.sample);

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
  record.size_class = hearing.workload.size_class;
  record.blank = hearing.blank;
  if (const Assignment* meanwhile = hearing.meanwhile; meanwhile != nullptr && !meanwhile->lead)
    record.reference_seconds =
        std::min(record.reference_seconds, static_cast<double>(meanwhile->least_nanoseconds) / 1e9);
  verdicts_.add_trial(*candidate.lead, record, outcome.first_run_seconds);
  const Standings after(verdicts_, aim(), hearing.workload, hearing.blank);
  for (const auto& [device, why] : after.outpaced()) {
    const bool is_news = !standings.outpaced().contains(device) || device == candidate.lead;
    if (is_news && !why.empty() && device != after.reference())
      tell(EventKind::kDeviceOutpaced, *device, " is passed over: " + why, TENON_LOG_INFO);
  }
  return pool;
}

void Deployment::start_trials(const AssignmentPtr& assignment, InputList inputs, const RunOptions& options) {
  const bool is_away = std::ranges::any_of(inputs, [](const Tensor* input) { return input->on_device != nullptr; });
  if (blank_digest(is_away ? pointers_to(Sample::of(inputs, options, false).inputs) : inputs) != 0) return;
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
  Request request{.workload = assignment.workload, .ends_trials = true};
  std::shared_ptr<ExecutionPool> tried;
  const auto move = [&] {
    const std::unique_lock lock = lock_unless_cancelled(planning_mutex_);
    Request own = request;
    assign(own);
    // A warm-up on blank inputs of another size would keep the reference's weights for good.
    assignments_.remove_if([](const Assignment& each) { return each.wants_inputs && !each.lead; });
    tried = nullptr;
  };
  for (bool is_over = false; !is_over;) {
    Refusals all = refusals();
    all.insert(request.passing.begin(), request.passing.end());
    try {
      if (Standings(verdicts_, aim(), request.workload).awaits_devices()) host.wait_for({Wish::Reach::kAll});
      Standings standings(verdicts_, aim(), request.workload);
      Candidate next = standings.best(all);
      require_all_placed(next.routed.placements);
      Hearing hearing{request.workload, sample, 0, Milliseconds(host.config().run_timeout_ms), &assignment};
      if (!next.lacks_time() && !(verifies() && next.lacks_check())) {
        move();
        const DevicePtr rival = standings.rival_of(next, all);
        if (!rival) return;
        next = standings.led_by(rival, all);
        hearing.patience = kTimeToCompile;
        if (next.lead != rival || !next.is_timed || !next.routed.is_complete()) {
          verdicts_.add_trial(*rival, {request.workload.size_class});
          continue;
        }
      }
      tried = nullptr;
      tried = try_out(std::move(next), standings, all, hearing);
    } catch (const Refused& refused) {
      Refusals lasting;
      note(refused, lasting, request.passing);
      if (refused.status() != TENON_DEVICE_LOST)
        host.log()(TENON_LOG_WARNING, concat(setup_.name, " has failed a trial on ", refused.what()));
      const std::lock_guard lock(state_mutex_);
      refusals_.merge(lasting);
    } catch (const Error& error) {
      throw_if_cancelled();
      host.log()(TENON_LOG_INFO, concat(setup_.name, " can't have its trial: ", error.what()));
      is_over = true;
    }
  }
  move();
}

}  // namespace tenon::core
