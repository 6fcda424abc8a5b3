#include "toolkit/comparison.hpp"

#include <chrono>

namespace tenon::toolkit {
namespace {

template <class Body>
double seconds_of(const Body& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Inputs by_name(const Model& model, const Outputs& outputs) {
  Inputs named;
  for (size_t i = 0; const tenon_port& port : model.outputs()) {
    if (const Tensor& output = outputs[i++]) named[port.name] = output;
  }
  return named;
}

// The reference first, and then by rank.
std::vector<DeviceResult> contenders(const DeviceList& devices, const std::string& wanted) {
  std::vector<DeviceResult> all;
  bool has_reference = false;
  bool is_found = wanted.empty();
  for (const tenon_device_report& device : devices) {
    if (device.is_misconfigured != 0) refuse(device.reason);
    const DeviceResult result{device.backend, device.id, fact(device, "device_name")};
    const bool is_named = wanted == result.backend || wanted == result.label();
    if (device.status != TENON_DEVICE_READY) continue;
    is_found = is_found || is_named;
    if (!has_reference && fact(device, "is_reference") == "true") {
      all.insert(all.begin(), result);
      has_reference = true;
    } else if (is_named || wanted.empty()) {
      all.push_back(result);
    }
  }
  if (!is_found) throw Error(TENON_NOT_FOUND, "no device that is ready is called " + quote(wanted));
  if (all.empty()) throw Error(TENON_NOT_FOUND, "no device is ready");
  return all;
}

// A host that checks nothing and keeps nothing home, and whose reference takes what a device declines.
Host plain_host(Config config, const std::string& reference) {
  for (const char* setting :
       {"verify=none", "policy=priority", "routes=[]", "min_offload_flops=0", "startup_wait_ms=1000000000"})
    config.set(setting);
  return Host(config.set("backends." + reference + ".priority=1000000000"));
}

class Comparison {
 public:
  Comparison(const ComparisonRequest& request, const DeviceResult& reference)
      : request_(request), reference_(reference.label()), host_(plain_host(request.make_config(), reference.backend)) {
    host_.devices();  // or a session could move as one becomes ready
  }

  void judge(DeviceResult& result) {
    const bool is_reference = result.label() == reference_;
    try {
      tell("Running on " + result.label());
      const Inputs outputs = measure(result);
      if (is_reference) references_ = outputs;
      if (!is_reference && result.own_nodes == 0) {
        result.verdict = Verdict::kUnused;
        return;
      }
      result.reason.clear();
      result.difference = difference_of(outputs, request_.expected.empty() ? references_ : request_.expected);
      if (is_reference && request_.expected.empty()) result.verdict = Verdict::kReference;
      if (agrees(result.difference)) return;
      result.verdict = is_random() ? Verdict::kRandom : Verdict::kDiffers;
      if (result.verdict == Verdict::kDiffers && !agrees(difference_of(outputs, references_))) find_culprit(result);
    } catch (const Error& error) {
      if (is_reference || error.status() == TENON_CANCELLED) throw;
      result.verdict = Verdict::kFailed;
      result.reason = error.what();
    }
  }

 private:
  void tell(const std::string& activity) const {
    if (request_.on_progress) request_.on_progress(activity);
  }

  bool agrees(const Difference& difference) const { return difference.error <= request_.tolerance; }

  // A session would carry on elsewhere if its device failed, and tells of that by an event.
  template <class Body>
  Inputs on(const std::string& device, const Model& model, const Body& body) const {
    while (host_.next_event()) {
    }
    const Session session(host_, model, {device});
    Inputs outputs = by_name(model, body(session));
    while (const std::optional<Event> event = host_.next_event()) {
      const bool is_lost = event->kind == TENON_EVENT_DEVICE_LOST && event->backend + ':' + event->device_id == device;
      if (is_lost || event->kind == TENON_EVENT_SESSION_MOVED) throw Error(TENON_FAILED, event->message);
    }
    return outputs;
  }

  Inputs run_once(const std::string& device, const Model& model, const std::vector<std::string>& outputs = {}) const {
    return on(device, model,
              [&](const Session& session) { return session.run(request_.inputs, {.outputs = outputs}); });
  }

  // Gives the first run's results, since a seeded random op goes by the number of the run.
  Inputs measure(DeviceResult& result) const {
    constexpr size_t kMostRuns = 15;
    host_.reset_peaks();
    const uint64_t before = host_.memory_use().bytes;
    return on(result.label(), request_.model, [&](const Session& session) {
      const auto run = [&] { return session.run(request_.inputs, {.outputs = request_.outputs}); };
      Outputs first(request_.model);
      result.first_run_seconds = seconds_of([&] { first = run(); });
      result.peak_bytes = host_.memory_use().peak_bytes - before;
      count_nodes(session.nodes(), result);
      std::vector<double> times;
      double total = 0;
      do {
        total += times.emplace_back(seconds_of(run));
      } while (request_.runs ? std::ssize(times) < *request_.runs : times.size() < kMostRuns && total < 1);
      std::ranges::sort(times);
      result.median_seconds = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
      return first;
    });
  }

  static void count_nodes(const NodeList& nodes, DeviceResult& result) {
    for (const tenon_node_report& node : nodes) {
      if (node.place != TENON_NODE_ON_DEVICE) continue;
      ++result.nodes;
      if (result.backend == node.backend && result.id == node.device_id) ++result.own_nodes;
      if (result.reason.empty()) result.reason = node.reason;
    }
  }

  bool is_random() {
    if (!is_random_)
      is_random_ = !agrees(difference_of(run_once(reference_, request_.model, request_.outputs), references_));
    return *is_random_;
  }

  // By halving: each try runs the model's first nodes whole, so they are fused as they usually are.
  void find_culprit(DeviceResult& result) const try {
    const Model& model = request_.model;
    size_t agreeing = 0;
    size_t differing = model.node_count();
    Difference difference = result.difference;
    while (agreeing + 1 < differing) {
      tell(concat("Seeking where ", result.label(), " goes wrong, among ", differing - agreeing, " nodes"));
      const size_t middle = (agreeing + differing) / 2;
      const Model start = model.prefix(middle);
      const Difference found = difference_of(run_once(result.label(), start), run_once(reference_, start));
      (agrees(found) ? agreeing : differing) = middle;
      if (!agrees(found)) difference = found;
    }
    result.culprit = {agreeing, model.node_op(agreeing), model.node_name(agreeing), difference};
  } catch (const Error& error) {
    if (error.status() == TENON_CANCELLED) throw;
    result.reason = concat("the first node that differs can't be found: ", error.what());
  }

  const ComparisonRequest& request_;
  std::string reference_;
  Host host_;
  Inputs references_;
  std::optional<bool> is_random_;
};

}  // namespace

const char* verdict_text(Verdict verdict) {
  constexpr std::array kNames{"reference", "agrees", "differs", "failed", "unused", "random"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::vector<DeviceResult> compare_devices(const ComparisonRequest& request) {
  for (const auto& [name, tensor] : request.expected) {
    if (!request.outputs.empty() && std::ranges::count(request.outputs, name) == 0)
      throw UsageError("output " + quote(name) + " is expected, but isn't among those to compute");
  }
  std::vector<DeviceResult> results = contenders(Host(request.make_config()).devices(), request.backend);
  Comparison comparison(request, results[0]);
  for (DeviceResult& result : results) comparison.judge(result);
  return results;
}

}  // namespace tenon::toolkit
