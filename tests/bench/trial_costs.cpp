// What it costs a device to earn a model. docs/performance.md describes the method. Usage: trial_costs MODEL...
#include "bench/timing.hpp"
#include "support/checks.hpp"
#include "tenon/tenon.hpp"

namespace {

using namespace tenon;
using namespace tenon::bench;

// Whole numbers are 0 and 1 in turn, which suits tokens and masks alike.
Inputs inputs_for(const Model& model) {
  Inputs inputs;
  for (const tenon_port& port : model.inputs()) {
    std::vector<int64_t> dims(port.shape.dims, port.shape.dims + port.shape.rank);
    for (size_t i = 0; i < dims.size(); ++i) {
      if (dims[i] == TENON_UNKNOWN) dims[i] = i == 0 ? 1 : port.dtype == TENON_I64 ? 128 : 224;
    }
    Tensor& input = inputs[port.name] = Tensor(port.dtype, dims);
    int count = 0;
    if (port.dtype == TENON_I64) std::ranges::generate(input.elements<int64_t>(), [&] { return ++count % 2; });
    if (port.dtype == TENON_F32)
      std::ranges::generate(input.elements<float>(), [&] { return static_cast<float>(++count % 251) / 251; });
  }
  return inputs;
}

struct Cost {
  double first_result_ms;
  double settled_ms;
  double peak_mb;
  double kept_mb;
};

// From making the session, on a host whose devices have been tested.
Cost start(const Config& config, const Model& model, const Inputs& inputs) {
  const Host host(config);
  host.devices();
  std::optional<Session> session;
  const double first = microseconds_of([&] { session.emplace(host, model).run(inputs); });
  const double rest = microseconds_of([&] { session->settle(); });
  const tenon_memory_use use = host.memory_use();
  return {first / 1000, (first + rest) / 1000, static_cast<double>(use.peak_bytes) / 1e6,
          static_cast<double>(use.bytes) / 1e6};
}

void measure(const std::filesystem::path& file) {
  const Model model(file);
  const Inputs inputs = inputs_for(model);
  const std::string pinned = "backends: {miscompiled: {priority: 30}}\n";
  const std::vector<std::tuple<const char*, std::string, bool>> cases{
      {"no trial", "{verify: none, policy: priority}", false},
      {"checked in the background", pinned, false},
      {"checked and timed", "", false},
      {"checked first", pinned + "verify: first_run", false},
      {"remembered", pinned, true}};
  for (const auto& [name, yaml, is_warm] : cases) {
    std::array<std::vector<double>, 4> columns;
    for (int round = 0; round < 5; ++round) {
      const test::TemporaryFolder cache;
      Config config;
      config.set(kNoGpus)
          .add_plugin_dir(test::build_path("tests/miscompiled"))
          .set_cache_dir(cache.path())
          .add_text(yaml);
      if (is_warm) start(config, model, inputs);
      const auto [first, settled, peak, kept] = start(config, model, inputs);
      for (size_t i = 0; const double value : {first, settled, peak, kept}) columns.at(i++).push_back(value);
    }
    std::printf("%-12s %-26s %12.0f %12.0f %9.0f %9.0f\n", file.parent_path().filename().c_str(), name,
                median(columns[0]), median(columns[1]), median(columns[2]), median(columns[3]));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::printf("%-12s %-26s %12s %12s %9s %9s\n", "MODEL", "START", "RESULT, MS", "SETTLED, MS", "PEAK, MB", "KEPT, MB");
  for (const std::filesystem::path file : std::span(argv + 1, argv + argc)) measure(file);
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
