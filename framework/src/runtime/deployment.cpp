#include "runtime/deployment.hpp"

#include "base/progress.hpp"
#include "runtime/bodies.hpp"
#include "runtime/contributors.hpp"

namespace tenon::core {
namespace {

std::atomic<uint64_t> last_serial{0};

bool is_earned_for(const Assignment& assignment, InputList inputs) {
  if (!assignment.may_serve || assignment.blank == 0) return assignment.may_serve;
  return blank_digest(pointers_to(Sample::of(inputs, {}, false).inputs)) == assignment.blank;
}

int64_t output_elements(std::span<const Tensor> outputs) {
  int64_t total = 0;
  for (const Tensor& output : outputs) total += sdk::element_count(output.dims);
  return total;
}

}  // namespace

Deployment::Deployment(Setup setup, RoutingRequest routing_request)
    : setup_(std::move(setup)),
      serial_(++last_serial),
      verdicts_(setup_.host, setup_.graph, setup_.digest),
      classifier_(setup_.graph,
                  routing_request.is_in_process_only || routing_request.strict
                      ? 0
                      : static_cast<double>(setup_.host.config().min_offload_flops),
                  verifies() || (setup_.holds_trials && setup_.host.config().policy != "priority")),
      bodies_(std::make_unique<Bodies>(*this)),
      routing_request_(std::move(routing_request)) {}

Deployment::~Deployment() = default;

RoutingRequest Deployment::routing_request() const {
  const std::lock_guard lock(state_mutex_);
  return routing_request_;
}

bool Deployment::verifies() const { return setup_.holds_trials && setup_.host.config().verify != "none"; }

Workload Deployment::classify(InputList inputs) {
  for (const Tensor* input : inputs) {
    if (input->on_device != nullptr) return classifier_.classify(inputs, DeviceBuffer::of(*input->on_device).device());
  }
  return classifier_.classify(inputs, nullptr);
}

Workload Deployment::likeliest_workload() const {
  Workload workload = classifier_.anticipate();
  if (workload.size_class != Workload::kUnknownClass) return workload;
  return {WorkloadRanking(verdicts_, routing_request(), {}).latest_class()};
}

void Deployment::prepare() {
  const std::unique_lock lock = lock_unless_cancelled(planning_mutex_);
  AssignmentRequest request{likeliest_workload()};
  assign(request);
}

RoutingSummary Deployment::routing() const {
  RoutingSummary summary;
  if (const AssignmentPtr latest = assignments_.latest()) {
    summary = summarize(latest->pool->plan().routed());
    for (size_t i = 0; i < latest->reasons.size(); ++i) summary.placements[i].reason = latest->reasons[i];
    RoutingRequest impatient = routing_request();
    impatient.patient_until = {};
    if (!latest->is_sole) summary.trials = WorkloadRanking(verdicts_, impatient, {}).report();
  }
  for (const auto& inner : bodies_->prepared()) summary.append(inner->deployment->routing());
  return summary;
}

RoutingSummary Deployment::preview() const {
  WorkloadRanking ranking(verdicts_, routing_request(), likeliest_workload());
  RoutingSummary summary = summarize(ranking.best({}).routed);
  summary.trials = ranking.report();
  return summary;
}

AssignmentPtr Deployment::assignment_for(InputList inputs, const RunOptions& options) {
  if (AssignmentPtr sole = assignments_.sole()) return sole;
  const Workload workload = classify(inputs);
  AssignmentPtr found = assignments_.find(workload);
  if (found && is_earned_for(*found, inputs)) return found;
  const std::unique_lock lock = lock_unless_cancelled(planning_mutex_);
  if (found = assignments_.find(workload); found && is_earned_for(*found, inputs)) return found;
  AssignmentRequest request{workload, inputs, options};
  return assign(request);
}

void Deployment::run(InputList inputs, std::span<Tensor> outputs, const RunOptions& options) {
  if (options.on_reference != nullptr) return run_on_reference(inputs, outputs, options);
  sdk::SmallVector<Tensor*> to_make;
  for (Tensor& output : outputs) {
    if (!output) to_make.push_back(&output);
  }
  Exclusions passing;
  bool has_doubted = false;
  for (AssignmentPtr assignment = assignment_for(inputs, options);;) {
    std::optional<DeviceFailure> cause;
    try {
      run_on(assignment, inputs, outputs, options);
      if (has_doubted || !assignment->primary || output_elements(outputs) <= assignment->most_output_elements) return;
    } catch (const DeviceFailure& failure) {
      cause.emplace(failure);
    } catch (const Error& error) {
      if (error.status() != TENON_INVALID || confirms_error(*assignment, inputs, options)) throw;
      if (has_doubted && routing_request().strict) fail(TENON_FAILED, "a device rejects good data: ", error.what());
      for (Tensor* output : to_make) *output = {};
      if (has_doubted) return run_on_reference(inputs, outputs, options);
    }
    for (Tensor* output : to_make) *output = {};
    // A result larger than any that was checked, or an error that the reference doesn't share, calls for a new trial.
    if (!cause) revoke_verdicts();
    has_doubted |= !cause;

    AssignmentRequest request{classify(inputs), inputs, options, std::move(passing), cause};
    const std::unique_lock lock = lock_unless_cancelled(planning_mutex_);
    const AssignmentPtr present = assignments_.find(request.workload);
    const bool has_moved = present && present->pool != assignment->pool && is_earned_for(*present, inputs);
    assignment = has_moved ? present : assign(request);
    passing = std::move(request.passing);
  }
}

void Deployment::run_on(const AssignmentPtr& assignment, InputList inputs, std::span<Tensor> outputs,
                        RunOptions options) {
  assignments_.note_use(assignment);
  options.silence_with_new_shapes = assignment->silence_with_new_shapes;
  const int64_t start = assignment->is_pending ? setup_.host.setup().now() : 0;
  assignment->pool->run(inputs, outputs, options);
  if (options.contributors != nullptr && assignment->primary)
    options.contributors->note(verdicts_, assignment->pool->plan());
  if (!assignment->is_pending) return;

  const int64_t time = setup_.host.setup().now() - start;
  if (assignment->wants_inputs) start_trials(assignment, inputs, options);
  if (assignment->trial_elements == element_total(inputs) && time < assignment->least_nanoseconds)
    assignment->least_nanoseconds = time;
}

void Deployment::run_on_reference(InputList inputs, std::span<Tensor> outputs, RunOptions options) {
  ReferencePlans plans;
  if (options.on_reference == nullptr) options.on_reference = &plans;
  std::shared_ptr<ExecutionPool>& pool = (*options.on_reference)[serial_];
  if (!pool) {
    const WorkloadRanking ranking(verdicts_, routing_request(), {});
    if (!ranking.reference()) fail(TENON_NOT_FOUND, "there is no reference device");
    pool = prepared_baseline(ranking, exclusions());
  }
  pool->run(inputs, outputs, options);
}

// Garbage from a device can reach an op as an index. The reference throws its own error if the data is at fault.
bool Deployment::confirms_error(const Assignment& assignment, InputList inputs, const RunOptions& options) {
  const auto has_left = [](const auto& inner) { return inner->deployment->has_left_the_reference(); };
  if (!verifies() || (!assignment.primary && std::ranges::none_of(bodies_->prepared(), has_left))) return true;
  try {
    const Progress silences_the_run(Activity::kPreparing, 0);
    const Sample sample = Sample::of(inputs, options, false);
    Tensors outputs(setup_.graph.outputs.size());
    run_on_reference(pointers_to(sample.inputs), outputs, sample.options);
    return false;
  } catch (const Error& error) {
    if (error.status() == TENON_INVALID || error.status() == TENON_CANCELLED) throw;
    return true;
  }
}

bool Deployment::has_left_the_reference() const {
  return std::ranges::any_of(assignments_.all(), [](const AssignmentPtr& each) { return each->primary != nullptr; }) ||
         std::ranges::any_of(bodies_->prepared(),
                             [](const auto& inner) { return inner->deployment->has_left_the_reference(); });
}

void Deployment::revoke_verdicts() {
  {
    const std::unique_lock lock = lock_unless_cancelled(planning_mutex_);
    for (const AssignmentPtr& each : assignments_.all()) {
      if (each->primary) verdicts_.revoke(*each->primary);
    }
    assignments_.remove_if([](const Assignment& each) { return each.primary != nullptr; });
  }
  for (const auto& inner : bodies_->prepared()) inner->deployment->revoke_verdicts();
}

void Deployment::trim() const {
  for (const AssignmentPtr& each : assignments_.all()) each->pool->trim();
  bodies_->trim();
}

bool Deployment::wait_until_settled(Clock::time_point deadline) {
  return jobs_.wait_until_idle(std::chrono::ceil<Milliseconds>(deadline - Clock::now())) &&
         std::ranges::all_of(bodies_->prepared(),
                             [&](const auto& inner) { return inner->deployment->wait_until_settled(deadline); });
}

}  // namespace tenon::core
