#include "runtime/trial.hpp"

#include <random>

#include "base/progress.hpp"
#include "base/text.hpp"
#include "resources/shared_blocks.hpp"
#include "routing/cost.hpp"
#include "runtime/comparison.hpp"

namespace tenon::core {
namespace {

// What one thread of the reference is taken to do before it has been timed, which is about right for AVX2.
constexpr double kFlopsPerSecond = 2.5e10;
constexpr double kMostReferenceSeconds = 2;
constexpr double kMostSecondsForAStep = 0.1;

// From here on, the reference's own copy of the weights is worth avoiding.
constexpr size_t kLargeWeightBytes = size_t{16} << 20;

constexpr double kHopelessFactor = 4;
constexpr int kMostTimedRuns = 20;
constexpr Milliseconds kEnoughTime{150};
constexpr Milliseconds kTimeUntilAnotherTry = std::chrono::hours(24);

// Results that agree this well need no second look.
constexpr Tolerance kClose{kDeviceTolerance, true, 0};

double reference_rate(const Host& host) { return kFlopsPerSecond * static_cast<double>(host.pool().worker_count()); }

size_t weight_bytes(const Graph& graph) {
  size_t total = 0;
  for (const Value& value : graph.values) total += value.constant ? value.constant.bytes() : 0;
  return total;
}

std::string difference_of(std::span<const Port> ports, std::span<const Tensor> actual, std::span<const Tensor> expected,
                          const Tolerance& tolerance) {
  for (size_t i = 0; i < ports.size(); ++i) {
    const std::string difference = describe_difference(actual[i], expected[i], tolerance);
    if (!difference.empty()) return concat(quote(ports[i].name), ": ", difference);
  }
  return "";
}

// One side of a trial. It takes no slot from the app's runs.
class TimedExecution {
 public:
  TimedExecution(Host& host, ExecutionPool& pool, const Sample& sample)
      : outputs(pool.plan().graph().outputs.size()), execution(pool.make_execution()), host_(host), sample_(sample) {}

  double run() {
    const std::vector<const Tensor*> inputs = pointers_to(sample_.inputs);
    const int64_t start = host_.setup().now();
    execution->run(inputs, outputs, sample_.options);
    return static_cast<double>(host_.setup().now() - start) / 1e9;
  }

  // Nothing if it had to be cancelled.
  std::optional<double> run_within(Milliseconds limit) {
    CancelFlag is_late{false};
    Jobs timer;
    timer.start([&] {
      timer.sleep(limit);
      is_late = true;
    });
    try {
      const CancelScope scope(&is_late);
      return run();
    } catch (const Error& error) {
      if (error.status() != TENON_CANCELLED || is_cancelled()) throw;
      return std::nullopt;
    }
  }

  // The least of several, since the app's own runs get in the way. A time that is hopeless gets one more chance.
  double least_time(double first, double hopeless) {
    const auto end = Clock::now() + kEnoughTime;
    double least = std::min(first, run());
    for (int count = 1; count < kMostTimedRuns && Clock::now() < end && (count < 2 || least <= hopeless); ++count)
      least = std::min(least, run());
    return least;
  }

  Tensors outputs;
  std::unique_ptr<PlanExecution> execution;

 private:
  Host& host_;
  const Sample& sample_;
};

class TrialRunner {
 public:
  TrialRunner(const Trial& trial, const Sample& sample)
      : trial_(trial), sample_(sample), flops_(Costs(trial.graph, pointers_to(sample.inputs)).total_flops()) {}

  TrialOutcome decide() {
    TrialRecord& record = outcome_.record;
    record.input_elements = element_total(pointers_to(sample_.inputs));
    record.reference_seconds = flops_ / reference_rate(trial_.host);
    if (!is_too_heavy_for_the_reference(trial_.host, flops_)) run_reference();
    // It can't win on time unless it is sure to have room.
    const bool is_spared =
        is_too_heavy_for_the_reference(trial_.host, flops_) && trial_.host.config().memory_budget_mb == 0;
    if (!expected_ && !is_spared) record.reference_seconds = -1;

    TimedExecution candidate(trial_.host, trial_.candidate, sample_);
    std::string rejection;
    try {
      if (!run_candidate(candidate)) return outcome_;
    } catch (const Error& error) {
      if (error.status() != TENON_INVALID) throw;
      rejection = error.what();
    }
    const Tensors actual = std::move(candidate.outputs);
    record.output_elements = element_total(pointers_to(actual));
    if (trial_.host.config().memory_budget_mb != 0 || runs_reference_in_steps()) candidate.execution.reset();

    const bool agrees = rejection.empty() && expected_ && difference_of(ports(), actual, *expected_, kClose).empty();
    // The outputs may agree although a step is wrong: a saturated Tanh, a ReLU or a label can hide that for these very
    // inputs, and not for the next. A device that has lost on time is spared the pieces, and so earns nothing.
    const bool is_whole_enough = trial_.graph.nodes.size() == 1 || blank_digest(pointers_to(sample_.inputs)) != 0;
    if (agrees && !is_whole_enough && trial_.is_timed && is_outpaced_by_the_reference(record)) return outcome_;
    if (!agrees || !is_whole_enough) check_in_pieces(agrees || !rejection.empty() ? nullptr : &actual);
    if (!outcome_.fault && !rejection.empty()) blame("it rejects good data: " + rejection);
    if (outcome_.fault) return outcome_;
    record.placement = placement_digest(trial_.candidate.plan().placements());
    if (candidate.execution) trial_.candidate.adopt(std::move(candidate.execution));
    return outcome_;
  }

 private:
  std::span<const Port> ports() const { return trial_.graph.outputs; }

  void blame(const std::string& what) {
    outcome_.fault = {trial_.primary, concat("disagrees with ", trial_.reference->label(), ": ", what)};
  }

  // The candidate has all the weights already. A reference that isn't timed, and has no plan of its own for the app's
  // runs, takes them a node at a time.
  bool runs_reference_in_steps() const {
    return !trial_.is_timed && !trial_.has_baseline && weight_bytes(trial_.graph) >= kLargeWeightBytes;
  }

  StepResults reference_in_steps(std::span<const Port> kept) const {
    return check_steps({trial_.host, trial_.graph, trial_.bodies, {}, trial_.reference}, sample_.inputs, kept,
                       sample_.options);
  }

  // Unless another run needs it, its memory is free again before the candidate runs.
  void run_reference() try {
    if (runs_reference_in_steps()) {
      StepResults steps = reference_in_steps(ports());
      outcome_.record.reference_seconds = steps.reference_seconds;
      expected_ = std::move(steps.kept);
      return;
    }
    const std::shared_ptr<ExecutionPool> baseline = trial_.prepare_baseline();
    TimedExecution reference(trial_.host, *baseline, sample_);
    const double first = reference.run();
    outcome_.record.reference_seconds = trial_.is_timed ? reference.least_time(first, HUGE_VAL) : first;
    expected_ = std::move(reference.outputs);
  } catch (const Error& error) {
    if (error.status() == TENON_INVALID || error.status() == TENON_CANCELLED) throw;
  }

  // Returns false if it was given up.
  bool run_candidate(TimedExecution& candidate) {
    TrialRecord& record = outcome_.record;
    if (!trial_.is_timed) {
      outcome_.first_run_seconds = candidate.run();
      return true;
    }
    if (record.reference_seconds < 0) {
      outcome_.first_run_seconds = candidate.run();
      record.seconds = candidate.least_time(outcome_.first_run_seconds, HUGE_VAL);
      return true;
    }
    const double hopeless = kHopelessFactor * record.reference_seconds;
    const std::chrono::duration<double> limit = trial_.patience + std::chrono::duration<double>(hopeless);
    const std::optional<double> first = candidate.run_within(std::chrono::ceil<Milliseconds>(limit));
    outcome_.first_run_seconds = first.value_or(0);
    record.seconds = first ? candidate.least_time(*first, hopeless) : limit.count();
    // Pieces would take it longer still.
    const bool is_given_up =
        !first || (is_too_heavy_for_the_reference(trial_.host, flops_) && record.seconds > hopeless);
    if (is_given_up) record.expires = Backoff::now() + kTimeUntilAnotherTry.count();
    return !is_given_up;
  }

  // `actual` is the whole result, if that is still to be accounted for.
  void check_in_pieces(const Tensors* actual) {
    const std::vector<Port> smooth = values_before_jumps(trial_.graph);
    std::vector<Port> kept = trial_.graph.outputs;
    kept.insert(kept.end(), smooth.begin(), smooth.end());
    StepCheck check{trial_.host, trial_.graph, trial_.bodies, trial_.candidate.plan().placements(), trial_.reference};
    if (!expected_) check.most_flops = kMostSecondsForAStep * reference_rate(trial_.host);

    StepResults steps;
    Tensors inputs = sample_.inputs;
    for (bool is_done = false; !is_done;) {
      try {
        steps = check_steps(check, inputs, kept, sample_.options);
        is_done = true;
      } catch (const Error& error) {
        if (error.status() == TENON_INVALID && expected_) return blame(concat("its steps lead to: ", error.what()));
        std::optional<Tensors> smaller = error.status() == TENON_OVER_BUDGET ? half_of(inputs) : std::nullopt;
        if (!smaller) throw;
        inputs = std::move(*smaller);
        actual = nullptr;
      }
    }
    outcome_.fault = steps.fault;
    if (steps.fault) return;
    if (!expected_ && outcome_.record.reference_seconds >= 0)
      outcome_.record.reference_seconds = steps.reference_seconds;
    if (actual != nullptr && !difference_of(ports(), *actual, steps.kept, kClose).empty())
      check_together(smooth, std::span(steps.kept).subspan(ports().size()));
  }

  // Each step is right alone, and yet the whole comes out otherwise. That is honest if the model amplifies rounding.
  // Up to its first jump it can hardly do so, unless the steps themselves drift from the reference there.
  void check_together(std::span<const Port> smooth, std::span<const Tensor> stepwise) {
    if (smooth.empty()) return;
    Graph tapped = trial_.graph;
    tapped.outputs.insert(tapped.outputs.begin(), smooth.begin(), smooth.end());
    const auto run_on = [&](const DevicePtr& device) {
      return run_once(trial_.host, tapped, device, false, sample_.inputs, sample_.options);
    };
    const Tolerance tolerance{expected_ ? kDeviceTolerance : 5 * kDeviceTolerance};
    const std::string difference = difference_of(smooth, run_on(trial_.primary), stepwise, tolerance);
    if (difference.empty()) return;
    const auto on_reference = [&] {
      return runs_reference_in_steps() ? reference_in_steps(smooth).kept : run_on(trial_.reference);
    };
    if (!expected_ || difference_of(smooth, stepwise, on_reference(), {kDeviceTolerance / 4}).empty())
      blame("its steps are right alone and wrong together, in " + difference);
  }

  // Of the graph's inputs, where it leaves their sizes free.
  std::optional<Tensors> half_of(const Tensors& inputs) const {
    const auto suits = [&](const Tensors& smaller) {
      return std::ranges::equal(smaller, trial_.graph.inputs, [&](const Tensor& input, const Port& port) {
        const Value& declared = trial_.graph.values[port.value];
        return !declared.ranked || std::ranges::equal(input.dims, declared.dims, sdk::may_equal);
      });
    };
    return halved(
        inputs, [](size_t /*input*/) { return true; }, suits);
  }

  const Trial& trial_;
  const Sample& sample_;
  double flops_;
  std::optional<Tensors> expected_;  // if the reference has run the whole graph
  TrialOutcome outcome_;
};

}  // namespace

Sample Sample::of(InputList inputs, const RunOptions& options, bool outlives_the_run) {
  Sample sample{
      .options = {.repeatable_seed = options.repeatable_seed, .fresh_seed = options.fresh_seed, .host = options.host}};
  for (const Tensor* input : inputs) {
    const bool is_copied = outlives_the_run && input->on_device == nullptr && !is_container(input->dtype);
    Tensor& own = sample.inputs.emplace_back(is_copied ? allocate_shared(Sharing::kAlways, input->dtype, input->dims)
                                                       : in_host_memory(*input));
    if (!is_copied) continue;
    copy_elements(*input, own);
    own.own_text();
  }
  return sample;
}

void Sample::add_noise() {
  std::minstd_rand random;  // NOLINT(cert-*): the same every time
  for (Tensor& input : inputs) {
    const auto count = static_cast<size_t>(sdk::element_count(input.dims));
    if (!sdk::is_float(input.dtype) || count < 2 || is_varied(input)) continue;
    input = Tensor::allocate(input.dtype, input.dims);
    for (size_t i = 0; i < count; ++i)
      sdk::store_as(input.dtype, input.data, i, static_cast<double>(random() % 1000) / 1000);
  }
}

TrialOutcome hold_trial(const Trial& trial, const Sample& sample) {
  const ThreadPool::Run keep_workers_awake(trial.host.pool());
  const Progress silences_its_runs(Activity::kPreparing, 0);
  return TrialRunner(trial, sample).decide();
}

bool is_too_heavy_for_the_reference(const Host& host, double flops) {
  return flops > kMostReferenceSeconds * reference_rate(host);
}

}  // namespace tenon::core
