#include "runtime/deployment.hpp"

#include "base/text.hpp"
#include "runtime/bodies.hpp"
#include "runtime/comparison.hpp"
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

bool is_as_planned(const RoutedGraph& routed, const Plan& plan) {
  return std::ranges::equal(routed.placements, plan.placements(), {}, &Placement::device, &Placement::device) &&
         std::ranges::none_of(plan.stages(), [](const Stage& stage) { return stage.link && stage.link->is_lost(); });
}

}  // namespace

Deployment::Deployment(Setup setup, Aim aim)
    : setup_(std::move(setup)), bodies_(std::make_unique<Bodies>(*this)), aim_(std::move(aim)) {
  Refusals passing;
  replan(passing, std::nullopt);
}

Deployment::~Deployment() = default;

Aim Deployment::aim() const {
  const std::lock_guard lock(aim_mutex_);
  return aim_;
}

RoutingSummary Deployment::routing() const {
  RoutingSummary summary = summarize(current()->plan().routed());
  for (const auto& inner : bodies_->prepared()) summary.append(inner->deployment->routing());
  return summary;
}

// `passing` holds until the present run is over.
void Deployment::note(const Refused& refused, Refusals& lasting, Refusals& passing) const {
  const Blame& blame = refused.blame();
  if (refused.status() == TENON_DEVICE_LOST) {
    if (blame.was_lost_before) return;
    setup_.host.report_loss(*blame.device, *blame.link, blame.why);
    passing[{blame.device->label(), kEveryNode}] = blame.why;
    return;
  }
  std::vector<std::string> labels{blame.device->label()};
  const RosterPtr roster = setup_.host.roster();
  for (const DeviceReport& report : roster->reports) {
    // The same card has no more memory under another driver.
    if (refused.status() == TENON_OUT_OF_MEMORY && report.same_as == labels[0]) labels.push_back(report.label());
  }
  for (const std::string& label : labels) {
    for (const size_t node : blame.nodes) lasting[{label, node}] = blame.why;
  }
}

// If no plan works, the old one stays: it may still suit other shapes.
void Deployment::replan(Refusals& passing, std::optional<Refused> cause) {
  Refusals lasting = refusals_;
  std::shared_ptr<ExecutionPool> next;
  while (!next) {
    if (cause) note(*cause, lasting, passing);
    Refusals all = lasting;
    all.insert(passing.begin(), passing.end());
    RoutedGraph routed;
    try {
      routed = place(setup_.host, setup_.graph, aim_, all);
      require_all_placed(routed.placements);
    } catch (const Error& error) {
      if (cause && error.status() != TENON_CANCELLED) fail(cause->status(), cause->what());
      throw;
    }
    if (const auto present = current(); present && !cause && is_as_planned(routed, present->plan())) return;
    if (setup_.folds) fold_lowerings(routed, setup_.host);
    try {
      next = std::make_shared<ExecutionPool>(std::move(routed), *bodies_, setup_.max_concurrent_runs);
    } catch (const Refused& refused) {
      cause.emplace(refused);
    }
  }
  refusals_ = std::move(lasting);
  const std::shared_ptr<ExecutionPool> before = current_.exchange(next);
  if (before || cause) announce(*next, cause);
}

void Deployment::announce(const ExecutionPool& next, const std::optional<Refused>& cause) const {
  const std::vector<DevicePtr> devices = devices_of(next.plan());
  if (setup_.name.empty() || devices.empty()) return;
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

void Deployment::reconsider() {
  const std::unique_lock lock = lock_unless_cancelled(replan_mutex_);
  Refusals passing;
  replan(passing, std::nullopt);
  for (const auto& inner : bodies_->prepared()) inner->deployment->reconsider();
}

void Deployment::aim_again(const std::function<void(Aim&)>& change) {
  const std::unique_lock lock = lock_unless_cancelled(replan_mutex_);
  Aim other = aim_;
  change(other);
  Refusals others;
  const auto swap = [&] {
    const std::lock_guard both(aim_mutex_);
    std::swap(aim_, other);
    refusals_.swap(others);
  };
  swap();
  try {
    Refusals passing;
    replan(passing, std::nullopt);
  } catch (...) {
    swap();
    throw;
  }
  // A body that can't follow still works where it is.
  for (const auto& inner : bodies_->prepared())
    sdk::catch_all([&] { inner->deployment->aim_again(change); }, [](tenon_status, const char*) {});
}

void Deployment::trim() const {
  current()->trim();
  bodies_->trim();
}

void Deployment::run(std::span<const Tensor* const> inputs, std::span<Tensor> outputs, const RunOptions& options) {
  sdk::SmallVector<Tensor*> to_make;
  for (Tensor& output : outputs) {
    if (!output) to_make.push_back(&output);
  }
  Refusals passing;
  for (;;) {
    const std::shared_ptr<ExecutionPool> pool = current();
    try {
      pool->run(inputs, outputs, options);
      if (setup_.verifies && !pool->is_verified) verify(*pool, inputs, outputs, options);
      return;
    } catch (const Refused& refused) {
      for (Tensor* output : to_make) *output = {};
      const std::unique_lock lock = lock_unless_cancelled(replan_mutex_);
      if (current() == pool) replan(passing, refused);
    }
  }
}

// Of several devices, the one with the most nodes is left first.
void Deployment::verify(ExecutionPool& pool, std::span<const Tensor* const> inputs, std::span<const Tensor> outputs,
                        RunOptions options) const {
  options = {.repeatable_seed = options.repeatable_seed, .fresh_seed = options.fresh_seed};
  std::vector<DevicePtr> suspects = devices_of(pool.plan());
  std::vector<Tensor> expected(outputs.size());
  std::string witness;
  try {
    const Aim home{.is_home_only = true};
    for (const Placement& node : place(setup_.host, setup_.graph, home).placements) {
      if (node.device && witness.empty()) witness = node.device->label();
      std::erase(suspects, node.device);
    }
    if (!suspects.empty()) Deployment({setup_.host, setup_.graph}, home).run(inputs, expected, options);
  } catch (const Error& error) {
    throw_if_cancelled();
    setup_.host.log()(TENON_LOG_WARNING, concat(setup_.name, " can't be verified in this process: ", error.what()));
    suspects.clear();
  }
  for (size_t i = 0; i < outputs.size() && !suspects.empty(); ++i) {
    const std::string difference = describe_difference(in_host_memory(outputs[i]), expected[i], kDeviceTolerance);
    if (difference.empty()) continue;
    const Device& device = *suspects[0];
    const std::string why =
        concat("output ", quote(setup_.graph.outputs[i].name), " disagrees with ", witness, ": ", difference);
    setup_.host.post({EventKind::kResultRejected, device.backend, device.id,
                      concat(setup_.name, ": ", device.label(), ": ", why), TENON_LOG_INFO});
    throw Refused(TENON_FAILED, {.device = suspects[0], .nodes = {kEveryNode}, .why = why});
  }
  pool.is_verified = true;
}

}  // namespace tenon::core
