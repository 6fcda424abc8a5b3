#include "routing/workload_ranking.hpp"

#include <cmath>

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "routing/offload.hpp"

namespace tenon::core {
namespace {

// How much slower than the next device one may be, and still keep its rank.
constexpr double kMostSlowdown = 1.25;

std::string time_text(double seconds) {
  const int64_t microseconds = std::llround(seconds * 1e6);
  if (microseconds >= 10'000) return concat((microseconds + 500) / 1000, " ms");
  return concat(microseconds / 1000, '.', concat(1000 + microseconds % 1000).substr(1), " ms");
}

std::string slower_than(const Device& other, double other_seconds, const TrialRecord& own) {
  return concat("it takes ", own.was_given_up() ? "over " : "", time_text(own.seconds), ", and ", other.label(),
                " takes ", time_text(other_seconds));
}

double reference_seconds(const TrialRecord& trial) {
  return trial.reference_seconds >= 0 ? trial.reference_seconds : HUGE_VAL;
}

// What `other` would have taken on the inputs of `own`. Those of one class can differ fourfold.
double seconds_beside(const TrialRecord& own, const TrialRecord& other) {
  if (own.input_elements == other.input_elements || std::min(own.reference_seconds, other.reference_seconds) <= 0)
    return other.seconds;
  return other.seconds * own.reference_seconds / other.reference_seconds;
}

// The one with the most nodes that nobody sent there, or else with the most.
DevicePtr lead_of(std::span<const Placement> placements, const DevicePtr& reference) {
  std::map<DevicePtr, std::pair<size_t, size_t>> counts;
  DevicePtr primary;
  for (const Placement& node : placements) {
    if (!node.device || node.device == reference) continue;
    auto& count = counts[node.device];
    count = {count.first + (node.is_forced ? 0 : 1), count.second + 1};
    if (!primary || count > counts[primary]) primary = node.device;
  }
  return primary;
}

// Two drivers of one card would each hold a copy of the weights.
bool crowds_out(const Graph& graph, const DeviceReport& rival, const Device& primary) {
  const auto memory = rival.facts.find("memory_mb");
  if (rival.same_as != primary.label() || memory == rival.facts.end()) return false;
  double bytes = 0;
  for (const Value& value : graph.values) bytes += value.constant ? static_cast<double>(value.constant.bytes()) : 0;
  return 8 * bytes > parse_real(memory->second).value_or(0) * (1 << 20);
}

}  // namespace

bool is_outpaced_by_the_reference(const TrialRecord& trial) {
  return trial.was_given_up() || trial.seconds > kMostSlowdown * reference_seconds(trial);
}

uint64_t placement_digest(std::span<const Placement> placements) {
  std::map<DevicePtr, uint64_t> digests{{nullptr, 0}};
  std::string text;
  for (const Placement& node : placements) {
    if (!digests.contains(node.device))
      digests[node.device] = checksum(node.device->label() + node.device->fingerprint);
    encode(text, digests[node.device]);
  }
  return checksum(text) | 1;
}

WorkloadRanking::WorkloadRanking(const ModelVerdicts& verdicts, const RoutingRequest& request, const Workload& workload,
                                 uint64_t blank)
    : verdicts_(verdicts), request_(request), workload_(workload), blank_(blank) {
  if (!is_named() && !request.is_in_process_only) request_.preferred = host().preferred();
  if (workload.is_small) request_.known_flops = workload.flops;
  if (workload.input_device && workload.input_device->is_isolated) request_.known_flops = kAlreadyThere;
  device_list_ = device_list_for(host(), request_);
  reference_ = reference_device(*device_list_, host().config());
  if (!reference_) return;

  const std::vector<DevicePtr> devices = asking_order(host(), *device_list_, request_);
  ahead_ = static_cast<size_t>(std::ranges::find(devices, reference_) - devices.begin());
  for (size_t i = 0; i < devices.size(); ++i) {
    const auto is_routed_there = [&](const Route& route) {
      return !request.is_in_process_only && route.device.matches(devices[i]->backend, devices[i]->id);
    };
    if (i < ahead_ || (i > ahead_ && (is_race() || std::ranges::any_of(host().config().routes, is_routed_there))))
      add_contender(devices[i]);
  }
  if (is_race()) hold_race();
  if (is_measured()) drop_the_slow();
}

void WorkloadRanking::add_contender(const DevicePtr& device) {
  Contender& contender =
      contenders_.emplace_back(Contender{device, goes_by_trials() ? verdicts_.of(*device) : DeviceVerdict()});
  if (!contender.verdict.fault.empty()) faults_[device] = contender.verdict.fault;
  for (const TrialRecord& trial : contender.verdict.trials) {
    if (!counts(trial)) continue;
    contender.has_trial = true;
    if (trial.is_timed()) contender.timing = trial;
    contender.is_idle = !contender.timing && trial.placement == 0;
  }
}

bool WorkloadRanking::counts(const TrialRecord& trial) const {
  return trial.size_class == workload_.size_class && (trial.blank == 0 || trial.blank == blank_);
}

bool WorkloadRanking::goes_by_trials() const { return host().config().verify != "none" || is_race() || is_measured(); }

bool WorkloadRanking::is_race() const {
  return host().config().policy == "fastest" && !is_named() && !request_.is_in_process_only;
}

bool WorkloadRanking::is_measured() const {
  return host().config().policy == "measured" && !is_named() && !request_.is_in_process_only && !is_pinned(reference_);
}

// Whether its rank is the user's doing.
bool WorkloadRanking::is_pinned(const DevicePtr& device) const {
  const Config& config = host().config();
  const DeviceReport& report = *std::ranges::find(device_list_->reports, device->label(), &DeviceReport::label);
  const auto is_own_adjustment = [&](const FiredRule& rule) {
    return rule.then.adjust != 0 && config.own_rule_ids.contains(canonical_text(rule.id));
  };
  return config.own_priorities.contains(canonical_key(device->backend)) ||
         std::ranges::any_of(report.rules, is_own_adjustment);
}

bool WorkloadRanking::is_in_the_running(const Contender& contender) const {
  return contender.verdict.fault.empty() && !contender.is_idle &&
         !device_list_->cooling_down.contains(contender.device);
}

// NULL if that is the reference.
const WorkloadRanking::Contender* WorkloadRanking::next_after(const DevicePtr& device) const {
  const auto ahead = std::span(contenders_).first(ahead_);
  auto next = std::ranges::find(ahead, device, &Contender::device);
  while (next != ahead.end() && (next->device == device || !is_in_the_running(*next))) ++next;
  return next != ahead.end() ? &*next : nullptr;
}

bool WorkloadRanking::is_untried() const {
  const auto may_serve = [&](const Contender& each) { return is_in_the_running(each); };
  return std::ranges::any_of(contenders_, may_serve) && std::ranges::none_of(contenders_, &Contender::has_trial);
}

uint64_t WorkloadRanking::latest_class() const {
  for (const Contender& each : contenders_) {
    for (auto trial = each.verdict.trials.rbegin(); trial != each.verdict.trials.rend(); ++trial) {
      if (trial->placement != 0 || trial->is_timed()) return trial->size_class;
    }
  }
  return Workload::kUnknownClass;
}

// Rank holds until the first device has been timed.
void WorkloadRanking::hold_race() {
  const Contender* winner = nullptr;
  std::optional<TrialRecord> best;
  for (const Contender& each : contenders_) {
    if (!each.timing || !is_in_the_running(each)) continue;
    if (!best)
      best = TrialRecord{.input_elements = each.timing->input_elements,
                         .seconds = reference_seconds(*each.timing),
                         .reference_seconds = each.timing->reference_seconds};
    if (each.timing->was_given_up() || seconds_beside(*best, *each.timing) >= best->seconds) continue;
    best = each.timing;
    winner = &each;
  }
  if (!best) return;
  const Device& fastest = winner != nullptr ? *winner->device : *reference_;
  if (winner != nullptr) {
    outpaced_[reference_] =
        best->reference_seconds >= 0 ? slower_than(fastest, best->seconds, {.seconds = best->reference_seconds}) : "";
  }
  for (const Contender& each : contenders_) {
    if (&each == winner || !each.verdict.fault.empty()) continue;
    outpaced_[each.device] = each.timing ? slower_than(fastest, seconds_beside(*each.timing, *best), *each.timing) : "";
  }
}

void WorkloadRanking::drop_the_slow() {
  const auto ahead = std::span(contenders_).first(ahead_);
  const auto input_device = std::ranges::find(ahead, workload_.input_device, &Contender::device);
  for (auto each = ahead.begin(); each != ahead.end(); ++each) {
    if (is_pinned(each->device)) continue;
    // Nothing is timed for inputs that are on a device, which has earned them already or been given them.
    if (input_device != ahead.end() && each < input_device)
      outpaced_[each->device] = "the inputs are on " + input_device->device->label();
    if (!each->timing) continue;
    const TrialRecord& own = *each->timing;
    const Contender* next = next_after(each->device);
    if (is_outpaced_by_the_reference(own)) {
      outpaced_[each->device] = slower_than(*reference_, own.reference_seconds, own);
    } else if (next != nullptr && next->timing && !next->timing->was_given_up() && !is_pinned(next->device) &&
               own.seconds > kMostSlowdown * seconds_beside(own, *next->timing)) {
      outpaced_[each->device] = slower_than(*next->device, seconds_beside(own, *next->timing), own);
    }
  }
}

Exclusions WorkloadRanking::with_faults(Exclusions exclusions) const {
  for (const auto& [device, fault] : faults_) exclusions[{device->label(), kEveryNode}] = fault;
  return exclusions;
}

Candidate WorkloadRanking::candidate(const std::map<DevicePtr, std::string>& demoted, const Exclusions& exclusions) {
  RoutingRequest request = request_;
  request.demoted = demoted;
  Candidate found{place(host(), verdicts_.graph(), request, with_faults(exclusions))};
  if (!reference_ || !goes_by_trials()) return found;
  const std::vector<Placement>& placements = found.routed.placements;

  // One that ranks below the reference only shows up here, when nothing else takes a node.
  const size_t known_faults = faults_.size();
  for (const Placement& node : placements) {
    if (node.device && node.device != reference_ &&
        std::ranges::count(contenders_, node.device, &Contender::device) == 0)
      add_contender(node.device);
  }
  if (faults_.size() != known_faults) return candidate(demoted, exclusions);

  found.primary = lead_of(placements, reference_);
  if (!found.primary) return found;
  const uint64_t digest = placement_digest(placements);
  for (const TrialRecord& trial : std::ranges::find(contenders_, found.primary, &Contender::device)->verdict.trials) {
    if (counts(trial) && trial.placement == digest) found.pass = trial;
  }
  if (!found.pass && found.routed.is_complete() && placement_digest(baseline(exclusions).placements) == digest) {
    found.primary = nullptr;
    return found;
  }
  const auto is_there_by_choice = [&](const Placement& node) {
    return node.device == found.primary && !node.is_forced;
  };
  const auto ahead = std::span(contenders_).first(ahead_);
  const bool is_measured_here =
      is_measured() && std::ranges::count(ahead, found.primary, &Contender::device) != 0 && !is_pinned(found.primary);
  found.is_timed = (is_race() || is_measured_here) && !workload_.input_device && !demoted.contains(found.primary) &&
                   std::ranges::any_of(placements, is_there_by_choice);
  return found;
}

DevicePtr WorkloadRanking::rival_of(const Candidate& best, const Exclusions& exclusions) const {
  const auto is_due = [&](const Contender& each) {
    return is_in_the_running(each) && !each.timing && !exclusions.contains({each.device->label(), kEveryNode});
  };
  if (is_race() && !workload_.input_device) {
    const auto found = std::ranges::find_if(contenders_, is_due);
    return found != contenders_.end() ? found->device : nullptr;
  }
  const Contender* next = best.is_timed && host().config().memory_budget_mb == 0 ? next_after(best.primary) : nullptr;
  if (next == nullptr || !is_due(*next) || is_pinned(next->device)) return nullptr;
  const DeviceReport& report = *std::ranges::find(device_list_->reports, next->device->label(), &DeviceReport::label);
  return crowds_out(verdicts_.graph(), report, *best.primary) ? nullptr : next->device;
}

// As it will be if the rival wins, so that its trial holds then.
Candidate WorkloadRanking::led_by(const DevicePtr& rival, const Exclusions& exclusions) {
  std::map<DevicePtr, std::string> demoted = outpaced_;
  for (const Contender& each : contenders_) {
    if (each.device == rival && !is_race()) break;
    demoted.insert({each.device, ""});
  }
  if (is_race()) demoted.insert({reference_, ""});
  demoted.erase(rival);
  return candidate(demoted, exclusions);
}

RoutedGraph WorkloadRanking::baseline(const Exclusions& exclusions) const {
  Exclusions others = with_faults(exclusions);
  std::erase_if(others, [&](const auto& each) { return each.first.first == reference_->label(); });
  const RoutingRequest request{.preferred = DeviceSelector::parse(reference_->label()),
                               .is_in_process_only = request_.is_in_process_only,
                               .is_baseline = true};
  return place(host(), verdicts_.graph(), request, others);
}

std::vector<RoutingSummary::Trial> WorkloadRanking::report() const {
  std::vector<RoutingSummary::Trial> all;
  for (const Contender& each : contenders_) {
    if (!each.verdict.fault.empty()) all.push_back({each.device, reference_, "wrong", each.verdict.fault});
    for (const TrialRecord& trial : each.verdict.trials) {
      if (trial.placement == 0 && !trial.is_timed()) continue;
      const WorkloadRanking then(verdicts_, request_, {trial.size_class}, trial.blank);
      const auto lost = then.outpaced_.find(each.device);
      const bool has_lost = lost != then.outpaced_.end();
      all.push_back({each.device, reference_, has_lost || trial.was_given_up() ? "slower" : "agreed",
                     has_lost ? lost->second : "", trial.input_elements, trial.seconds, trial.reference_seconds});
    }
  }
  return all;
}

}  // namespace tenon::core
