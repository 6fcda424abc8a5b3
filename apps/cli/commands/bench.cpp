#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "printing.hpp"
#include "profile.hpp"
#include "run_inputs.hpp"
#include "setup.hpp"
#include "stopwatch.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

// Sorted.
std::vector<double> time_runs(const Session& session, const RunInputs& inputs, std::optional<int> runs,
                              Progress& progress) {
  constexpr double kUsualMilliseconds = 2000;
  constexpr size_t kLeastRuns = 5;
  constexpr size_t kMostRuns = 10000;
  std::vector<double> times;
  const Stopwatch total;
  const auto wants_more = [&] {
    if (runs) return std::ssize(times) < *runs;
    return times.size() < kLeastRuns || (times.size() < kMostRuns && total.milliseconds() < kUsualMilliseconds);
  };
  while (wants_more()) {
    progress.set(fmt::format("Run {}{}", times.size() + 1, runs ? fmt::format(" of {}", *runs) : ""));
    const Stopwatch one;
    inputs.run(session);
    times.push_back(one.milliseconds());
  }
  std::ranges::sort(times);
  return times;
}

// These come after the timed runs, which they would slow. The first only lets the plugins get ready to measure.
Json profile_runs(const Session& session, const RunInputs& inputs, size_t runs, const std::string& file) {
  inputs.run(session, Profile());
  const Profile profile;
  for (size_t i = 0; i < runs; ++i) inputs.run(session, profile);
  return save_profile(profile, runs, file);
}

}  // namespace

void bench(const Arguments& arguments) {
  const Stopwatch loading;
  const Host host = make_host(arguments);
  const Model model = load_model(host, arguments);
  std::optional<Progress> progress("Preparing the model");
  const Session session = make_session(host, model, arguments);
  const double load = loading.milliseconds();

  const RunInputs inputs(arguments, model, toolkit::Missing::kMadeUp);
  progress->set("First run");
  const Stopwatch running;
  inputs.run(session);
  const double first = running.milliseconds();
  session.settle();
  const std::vector<double> times = time_runs(session, inputs, arguments.runs, *progress);
  const Json profile = arguments.profile
                           ? profile_runs(session, inputs, std::min<size_t>(times.size(), 10), *arguments.profile)
                           : Json();
  progress.reset();

  const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  const double p95 = times[(times.size() * 95 + 99) / 100 - 1];
  const BackendCounts counts = nodes_by_backend(session.nodes());
  if (arguments.json) {
    Json report{{"load_ms", load},         {"first_run_ms", first}, {"median_ms", median},       {"p95_ms", p95},
                {"min_ms", times.front()}, {"runs", times.size()},  {"nodes_by_backend", counts}};
    report["inputs"] = inputs.json();
    if (arguments.profile) report.update(profile);
    return print_json(report);
  }
  const auto text = [](double time) { return fmt::format("{:.3f} ms", time); };
  print_table({{"LOAD", "FIRST RUN", "MEDIAN", "P95", "FASTEST", "RUNS"},
               {text(load), text(first), text(median), text(p95), text(times.front()), std::to_string(times.size())}});
  std::cout << '\n';
  inputs.print();
  std::cout << "Nodes: " << counts_text(counts) << '\n';
  if (arguments.profile) print_profile(profile);
}

}  // namespace tenon::cli
