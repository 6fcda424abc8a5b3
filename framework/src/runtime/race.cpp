#include "runtime/race.hpp"

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "runtime/comparison.hpp"

namespace tenon::core {
namespace {

constexpr int kMostRuns = 20;
constexpr int kLeastRuns = 3;
constexpr Milliseconds kEnoughTime{200};
constexpr int kHopelessFactor = 4;

// Weights' values make no difference to a time.
uint64_t structure_of(const Graph& graph) {
  std::string text;
  for (const Node& node : graph.nodes) {
    text += node.op;
    for (const ValueId id : node.inputs) {
      if (id != kNoValue) text += concat(' ', id, sdk::type_text(graph.values[id].dtype, graph.values[id].dims));
    }
    for (const Attribute& attribute : node.attributes)
      text += concat(attribute.name, DimsView(attribute.integers), attribute.text);
  }
  return checksum(text);
}

// The least of several, since the app's own runs get in the way.
Clock::duration time_of(Deployment& deployment, std::span<const Tensor* const> inputs, std::span<Tensor> outputs,
                        Clock::duration to_beat) {
  auto least = Clock::duration::max();
  const auto first = Clock::now();
  for (int run = 0; run < kMostRuns && (run < kLeastRuns || Clock::now() < first + kEnoughTime); ++run) {
    const int64_t start = deployment.setup().host.setup().now();
    deployment.run(inputs, outputs);
    least = std::min<Clock::duration>(least, std::chrono::nanoseconds(deployment.setup().host.setup().now() - start));
    if (least / kHopelessFactor > to_beat) break;
  }
  return least;
}

}  // namespace

Race::Race(Host& host, const Graph& graph, std::string name)
    : host_(host), graph_(graph), name_(std::move(name)), record_(host.config().cache_dir, ".races", "") {}

std::string Race::key(const Roster& roster) const {
  std::string devices;
  for (const DevicePtr& device : roster.devices) devices += concat(device->label(), '\n', device->fingerprint, '\n');
  return concat(structure_of(graph_), ' ', checksum(devices), ' ', host_.pool().worker_count());
}

std::optional<DeviceSelector> Race::remembered_winner() const {
  const std::optional<std::string> label = record_.get<std::string>(key(*host_.roster()));
  return label ? std::optional(DeviceSelector::parse(*label)) : std::nullopt;
}

std::optional<DeviceSelector> Race::run(std::span<const Tensor> inputs) const {
  const RosterPtr roster = host_.wait_for({Wish::Reach::kAll});
  if (auto known = remembered_winner()) return known;
  std::vector<const Tensor*> feeds;
  for (const Tensor& input : inputs) feeds.push_back(&input);
  // The first answer is the one to agree with, so it comes from this process if it can.
  std::vector<DevicePtr> devices = roster->devices;
  std::ranges::stable_partition(devices, [](const DevicePtr& device) { return !device->is_isolated; });
  std::vector<Tensor> expected;
  std::string winner;
  auto best = Clock::duration::max();
  for (const DevicePtr& device : devices) {
    try {
      Deployment deployment({host_, graph_}, {.preferred = DeviceSelector::parse(device->label())});
      std::vector<Tensor> outputs(graph_.outputs.size());
      deployment.run(feeds, outputs);
      for (size_t i = 0; i < expected.size(); ++i) {
        const std::string difference = describe_difference(outputs[i], expected[i], kDeviceTolerance);
        if (difference.empty()) continue;
        host_.post({EventKind::kResultRejected, device->backend, device->id,
                    concat(name_, ": ", device->label(), " disagrees with the other devices: ", difference)});
        fail(TENON_FAILED, difference);
      }
      const Clock::duration time = time_of(deployment, feeds, outputs, best);
      const std::shared_ptr<ExecutionPool> pool = deployment.current();
      if (std::ranges::count(pool->plan().placements(), device, &Placement::device) == 0) continue;
      host_.log()(TENON_LOG_INFO,
                  concat(name_, " takes ", std::chrono::duration_cast<std::chrono::microseconds>(time).count(),
                         " microseconds on ", device->label()));
      if (expected.empty()) expected = outputs;
      if (time < best) winner = device->label();
      best = std::min(best, time);
    } catch (const Error& error) {
      throw_if_cancelled();
      host_.log()(TENON_LOG_INFO, concat(name_, " can't be timed on ", device->label(), ": ", error.what()));
    }
  }
  if (winner.empty()) return std::nullopt;
  record_.put(key(*roster), winner);
  return DeviceSelector::parse(winner);
}

}  // namespace tenon::core
