// The part of Deployment that gives each workload its plan.
#include "base/text.hpp"
#include "routing/cost.hpp"
#include "runtime/bodies.hpp"
#include "runtime/folding.hpp"

namespace tenon::core {
namespace {

// The one with the most nodes first.
std::vector<DevicePtr> devices_of(const Plan& plan) {
  std::vector<DevicePtr> devices;
  std::map<DevicePtr, int64_t> counts;
  for (const Placement& node : plan.placements()) {
    if (node.device && counts[node.device]++ == 0) devices.push_back(node.device);
  }
  std::ranges::stable_sort(devices, {}, [&](const DevicePtr& device) { return -counts[device]; });
  return devices;
}

bool has_lost_a_link(const Plan& plan) {
  return std::ranges::any_of(plan.stages(), [](const Stage& stage) { return stage.link && stage.link->is_lost(); });
}

// Routes, and throws unless every node has a place. What made the last plan fail says most about why none is left.
template <class Route>
Candidate complete(const Route& route, const std::optional<DeviceFailure>& cause, const WorkloadRanking* ranking) try {
  Candidate candidate = route();
  require_all_placed(candidate.routed.placements);
  return candidate;
} catch (const Error& error) {
  if (error.status() == TENON_CANCELLED) throw;
  if (cause) fail(cause->status(), cause->what());
  if (ranking != nullptr && error.status() == TENON_UNSUPPORTED && !ranking->faults().empty()) {
    const auto& [device, fault] = *ranking->faults().begin();
    fail(TENON_FAILED, device->label(), ": ", fault);
  }
  throw;
}

void apply_pass(PlanChoice& choice, const TrialRecord& pass, double first_run_seconds) {
  constexpr int64_t kAlwaysCovered = 4096;
  choice.most_output_elements = std::max(4 * pass.output_elements, kAlwaysCovered);
  const double usual = pass.is_timed() ? pass.seconds : first_run_seconds;
  const std::chrono::duration<double> silence(std::max(kSilenceFactor * usual, 4 * first_run_seconds));
  choice.silence_with_new_shapes = kTimeToCompile + std::chrono::ceil<Milliseconds>(silence);
}

}  // namespace

Exclusions Deployment::exclusions() const {
  const std::lock_guard lock(state_mutex_);
  return exclusions_;
}

void Deployment::note(const DeviceFailure& failure, Exclusions& lasting, Exclusions& passing) {
  const FailureSite& site = failure.site();
  if (failure.status() == TENON_DEVICE_LOST) {
    if (site.was_lost_before) return;
    if (site.link) setup_.host.report_loss(*site.device, *site.link, site.why);
    passing[{site.device->label(), kEveryNode}] = site.why;
    // It earns the model again in the background, so that no run waits for it to hang once more.
    if (verifies() && !(site.link && site.link->is_lost_blamelessly())) verdicts_.revoke(*site.device);
    has_lost_a_device_ = true;
    return;
  }
  std::vector<std::string> labels{site.device->label()};
  const DeviceListPtr device_list = setup_.host.device_list();
  for (const DeviceReport& report : device_list->reports) {
    // The same card has no more memory under another driver.
    if (failure.status() == TENON_OUT_OF_MEMORY && report.same_as == labels[0]) labels.push_back(report.label());
  }
  for (const std::string& label : labels) {
    for (const size_t node : site.nodes) lasting[{label, node}] = site.why;
  }
}

std::shared_ptr<ExecutionPool> Deployment::prepared(RoutedGraph routed) {
  std::vector<std::weak_ptr<ExecutionPool>> pools;
  {
    const std::lock_guard lock(state_mutex_);
    std::erase_if(pools_, [](const auto& each) { return each.expired(); });
    pools = pools_;
  }
  for (const std::weak_ptr<ExecutionPool>& each : pools) {
    std::shared_ptr<ExecutionPool> pool = each.lock();
    if (pool && !has_lost_a_link(pool->plan()) &&
        std::ranges::equal(routed.placements, pool->plan().placements(), {}, &Placement::device, &Placement::device))
      return pool;
  }
  if (setup_.folds) fold_lowerings(routed, setup_.host);
  auto pool = std::make_shared<ExecutionPool>(std::move(routed), *bodies_, setup_.max_concurrent_runs);
  if (setup_.after_preparing) setup_.after_preparing();
  const std::lock_guard lock(state_mutex_);
  pools_.push_back(pool);
  return pool;
}

std::shared_ptr<ExecutionPool> Deployment::prepared_baseline(const WorkloadRanking& ranking,
                                                             const Exclusions& exclusions) {
  RoutedGraph baseline = ranking.baseline(exclusions);
  require_all_placed(baseline.placements);
  return prepared(std::move(baseline));
}

// If no plan works, the old one stays: it may still suit other shapes.
AssignmentPtr Deployment::assign(AssignmentRequest& request) {
  Exclusions lasting;
  std::shared_ptr<ExecutionPool> tried;
  if (request.cause) note(*request.cause, lasting, request.passing);
  for (;;) {
    Exclusions all = exclusions();
    all.insert(lasting.begin(), lasting.end());
    all.insert(request.passing.begin(), request.passing.end());
    try {
      AssignmentPtr next = propose(request, all, tried);
      if (!next) continue;
      publish(next, request.cause);
      const std::lock_guard lock(state_mutex_);
      exclusions_.merge(lasting);
      return next;
    } catch (const DeviceFailure& failure) {
      request.cause.emplace(failure);
      note(failure, lasting, request.passing);
    } catch (const Error& error) {
      // The plans of other workloads may be what is in the way. They are prepared again when they are needed.
      if (error.status() != TENON_OVER_BUDGET || !request.inputs || assignments_.all().empty()) throw;
      assignments_.remove_if([](const Assignment& /*each*/) { return true; });
    }
  }
}

// Gives nothing if it has held a trial instead, whose plan `tried` keeps for the next call.
AssignmentPtr Deployment::propose(const AssignmentRequest& request, const Exclusions& exclusions,
                                  std::shared_ptr<ExecutionPool>& tried) {
  Workload workload = request.workload;
  if (!setup_.holds_trials) {
    const auto by_rank = [&] { return Candidate{place(setup_.host, setup_.graph, routing_request(), exclusions)}; };
    Candidate first = complete(by_rank, request.cause, nullptr);
    return std::make_shared<Assignment>(workload,
                                        PlanChoice{.pool = prepared(std::move(first.routed)), .is_sole = true}, false);
  }
  std::optional<Sample> sample;
  const auto sampled = [&]() -> Sample& {
    return sample ? *sample : sample.emplace(Sample::of(*request.inputs, request.options, false));
  };
  if (request.inputs) workload.flops = Costs(setup_.graph, *request.inputs).total_flops();

  for (uint64_t blank = 0;;) {
    WorkloadRanking ranking(verdicts_, routing_request(), workload, blank);
    // A device that is wrong at one size isn't believed at any.
    for (const auto& fault : ranking.faults())
      assignments_.remove_if([&](const Assignment& each) { return each.pool->plan().uses(fault.first); });
    const bool waits = waits_for_trial(ranking, workload, exclusions);
    // Even routing would start a worker, which nobody should wait for.
    if (verifies() && !waits && !request.ends_trials && !workload.is_small && ranking.is_untried())
      return std::make_shared<Assignment>(workload, interim_plan(request, ranking, exclusions), true);

    Candidate best = complete([&] { return ranking.best(exclusions); }, request.cause, &ranking);
    if (ranking.is_named() && !ranking.faults().empty() && !has_told_of_a_fault_.exchange(true)) {
      const auto& [device, fault] = *ranking.faults().begin();
      setup_.host.log()(TENON_LOG_WARNING, concat(device->label(), " is left out for this model: ", fault));
    }
    const bool is_unearned = verifies() && best.lacks_check();
    if (is_unearned && !waits)
      return std::make_shared<Assignment>(workload, interim_plan(request, ranking, exclusions), !request.ends_trials);
    if (is_unearned && request.inputs) {
      // A realtime session is warmed up on silence, and has no time for a trial later.
      if (routing_request().is_in_process_only) {
        sampled().add_noise();
      } else if (blank == 0) {
        blank = blank_digest(pointers_to(sampled().inputs));
        if (blank != 0) continue;
      }
      tried = hold_trial_of(std::move(best), ranking, exclusions, {workload, sampled(), blank, kTimeToCompile});
      return nullptr;
    }

    const bool has_more_to_try = best.lacks_time() || ranking.awaits_devices() || ranking.rival_of(best, exclusions);
    PlanChoice choice{
        .primary = best.primary, .may_serve = !is_unearned, .is_sole = !ranking.is_contested() && !best.primary};
    for (const Placement& node : best.routed.placements) choice.reasons.push_back(node.reason);
    if (best.pass && verifies()) apply_pass(choice, *best.pass, verdicts_.of(*best.primary).first_run_seconds);
    choice.blank = blank;
    // A loser's memory may be what the next plan needs.
    if (tried && placement_digest(tried->plan().placements()) != placement_digest(best.routed.placements)) tried = {};
    choice.pool = prepared(std::move(best.routed));
    return std::make_shared<Assignment>(workload, choice, has_more_to_try && blank == 0 && !request.ends_trials);
  }
}

// What serves until a trial is over: whatever has earned the workload so far, or else the reference.
PlanChoice Deployment::interim_plan(const AssignmentRequest& request, const WorkloadRanking& ranking,
                                    const Exclusions& exclusions) {
  const AssignmentPtr present = assignments_.find(request.workload);
  if (present && present->primary && present->may_serve && present->blank == 0 && !request.cause &&
      !has_lost_a_link(present->pool->plan()))
    return *present;  // NOLINT(cppcoreguidelines-slicing): only its choice of plan goes on
  const auto on_reference = [&] { return Candidate{ranking.baseline(exclusions)}; };
  Candidate baseline = complete(on_reference, request.cause, &ranking);
  PlanChoice choice;
  for (const Placement& node : baseline.routed.placements)
    choice.reasons.push_back(node.device == ranking.reference() ? "the devices ahead have yet to pass a trial"
                                                                : node.reason);
  choice.pool = prepared(std::move(baseline.routed));
  return choice;
}

void Deployment::publish(const AssignmentPtr& assignment, const std::optional<DeviceFailure>& cause) {
  const Assignments::List before = assignments_.all();
  const AssignmentPtr replaced = assignments_.find(assignment->workload);
  assignments_.add(assignment);
  if (cause) {
    const DevicePtr& failed = cause->site().device;
    assignments_.remove_if(
        [&](const Assignment& each) { return each.pool != assignment->pool && each.pool->plan().uses(failed); });
  }
  const bool is_new = std::ranges::count(before, assignment->pool, &Assignment::pool) == 0;
  const std::vector<DevicePtr> devices = devices_of(assignment->pool->plan());
  if (setup_.name.empty() || devices.empty() || !(cause || (is_new && replaced))) return;
  std::vector<std::string> labels;
  labels.reserve(devices.size());
  for (const DevicePtr& device : devices) labels.push_back(device->label());
  // A loss has had its warning.
  const bool warns = cause && cause->status() != TENON_DEVICE_LOST;
  setup_.host.post(
      {EventKind::kSessionMoved, devices[0]->backend, devices[0]->id,
       concat(setup_.name, " now runs on ", join(labels, " and "), cause ? concat("; ", cause->what()) : ""),
       warns ? TENON_LOG_WARNING : TENON_LOG_INFO});
}

void Deployment::reassign(const Assignment& assignment) {
  const bool is_known = assignment.workload.size_class != Workload::kUnknownClass;
  AssignmentRequest request{is_known ? assignment.workload : likeliest_workload()};
  assign(request);
}

void Deployment::reconsider() {
  {
    const std::unique_lock lock = lock_unless_cancelled(planning_mutex_);
    for (const AssignmentPtr& each : assignments_.all()) reassign(*each);
  }
  for (const auto& inner : bodies_->prepared()) inner->deployment->reconsider();
}

void Deployment::prefer(const DeviceSelector& device) {
  const std::unique_lock lock = lock_unless_cancelled(planning_mutex_);
  DeviceSelector other = device;
  Exclusions others;
  const auto swap = [&] {
    const std::lock_guard both(state_mutex_);
    std::swap(routing_request_.preferred, other);
    exclusions_.swap(others);
  };
  swap();
  has_lost_a_device_ = false;
  try {
    if (const AssignmentPtr latest = assignments_.latest()) reassign(*latest);
  } catch (...) {
    swap();
    throw;
  }
  // The other workloads follow when they next run.
  const AssignmentPtr moved = assignments_.latest();
  assignments_.remove_if([&](const Assignment& each) { return &each != moved.get(); });
  // A body that can't follow still works where it is.
  for (const auto& inner : bodies_->prepared())
    sdk::catch_all([&] { inner->deployment->prefer(device); }, [](tenon_status, const char*) {});
}

}  // namespace tenon::core
