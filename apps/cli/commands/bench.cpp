#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>

#include "commands/commands.hpp"
#include "profile.hpp"
#include "report.hpp"
#include "setup.hpp"
#include "tenon/sdk/dtype.hpp"
#include "terminal.hpp"

namespace tenon::cli {
namespace {

class Stopwatch {
 public:
  double milliseconds() const { return std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Reals are random, in [0, 1). Whole numbers are 1, which suits a token, a mask and a divisor alike.
Tensor made_up(tenon_dtype dtype, const std::vector<int64_t>& dims) {
  Tensor tensor(dtype, dims);
  std::minstd_rand random;  // NOLINT(cert-*): the same inputs every time
  std::uniform_real_distribution<double> reals;
  for (size_t i = 0; sdk::is_scalar(dtype) && i < tenon_tensor_bytes(tensor.get()) / tenon_dtype_size(dtype); ++i) {
    sdk::store_as(dtype, tenon_tensor_data(tensor.get()), i, sdk::is_float(dtype) ? reals(random) : 1);
  }
  return tensor;
}

// A free dimension takes its size from a given input that has one of the same name, or else is 1.
void complete(Inputs& inputs, const Model& model, const std::string& file) {
  std::map<std::string, int64_t> sizes;
  for (const tenon_port& port : model.inputs()) {
    const auto given = inputs.find(port.name);
    if (given == inputs.end() || std::ssize(given->second.dims()) != port.shape.rank) continue;
    for (size_t i = 0; i < given->second.dims().size(); ++i) sizes[port.dim_names[i]] = given->second.dims()[i];
  }
  sizes.erase("");
  for (const tenon_port& port : model.inputs()) {
    if (inputs.contains(port.name)) continue;
    if (port.shape.rank == TENON_UNKNOWN) {
      throw std::runtime_error(
          fmt::format("{0}: input \"{1}\" has no declared shape; give it with -i {1}=FILE", file, port.name));
    }
    std::vector<int64_t> dims(port.shape.dims, port.shape.dims + port.shape.rank);
    for (size_t i = 0; i < dims.size(); ++i) {
      if (dims[i] == TENON_UNKNOWN) dims[i] = sizes.try_emplace(port.dim_names[i], 1).first->second;
    }
    inputs[port.name] = made_up(port.dtype, dims);
  }
}

// Sorted.
std::vector<double> time_runs(const Session& session, const InputFiles& inputs, std::optional<int> runs,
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
Json profile_runs(const Session& session, const InputFiles& inputs, size_t runs, const std::string& file) {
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

  InputFiles inputs(arguments, model);
  complete(inputs.tensors(), model, model_name(arguments));
  progress->set("First run");
  const Stopwatch running;
  inputs.run(session);
  const double first = running.milliseconds();
  session.settle();
  const std::vector<double> times = time_runs(session, inputs, arguments.runs, *progress);
  const Json slowest = arguments.profile
                           ? profile_runs(session, inputs, std::min<size_t>(times.size(), 10), *arguments.profile)
                           : Json();
  progress.reset();

  const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  const double p95 = times[(times.size() * 95 + 99) / 100 - 1];
  const BackendCounts counts = nodes_by_backend(session.nodes());
  if (arguments.json) {
    Json report{{"load_ms", load},         {"first_run_ms", first}, {"median_ms", median},       {"p95_ms", p95},
                {"min_ms", times.front()}, {"runs", times.size()},  {"nodes_by_backend", counts}};
    if (arguments.profile) report["slowest_ops"] = slowest;
    return print_json(report);
  }
  const auto text = [](double time) { return fmt::format("{:.3f} ms", time); };
  print_table({{"LOAD", "FIRST RUN", "MEDIAN", "P95", "FASTEST", "RUNS"},
               {text(load), text(first), text(median), text(p95), text(times.front()), std::to_string(times.size())}});
  std::cout << '\n';
  for (const auto& [name, tensor] : inputs.tensors()) {
    std::cout << "Input " << printable(name) << ": " << type_text(tensor.dtype(), tenon_tensor_shape(tensor.get()))
              << '\n';
  }
  std::cout << "Nodes: " << counts_text(counts) << '\n';
  if (!arguments.profile) return;
  std::cout << '\n';
  print_slowest(slowest);
}

}  // namespace tenon::cli
