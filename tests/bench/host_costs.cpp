// What the host itself costs: isolation, a warm start, cancelling, a copy of a model, and rules.
// docs/performance.md describes the method. Usage: host_costs [MODEL]...
#include <sched.h>

#include "bench/timing.hpp"
#include "support/checks.hpp"
#include "support/onnx_builder.hpp"
#include "tenon/tenon.hpp"

namespace {

using namespace tenon;
using namespace tenon::bench;

Model small_model(int64_t side) {
  test::OnnxBuilder b;
  const auto weights = b.floats({side, side}, std::vector<float>(static_cast<size_t>(side * side), 0.5F));
  const std::string bytes = b.finish({b.op("Relu", {b.op("MatMul", {b.input("x", {side, side}), weights})})});
  return Model(std::as_bytes(std::span(bytes)));
}

Inputs zeros_for(const Model& model) {
  Inputs inputs;
  for (const tenon_port& port : model.inputs()) {
    std::vector<int64_t> dims(port.shape.dims, port.shape.dims + port.shape.rank);
    for (size_t i = 0; i < dims.size(); ++i) {
      if (dims[i] == TENON_UNKNOWN) dims[i] = i == 0 ? 1 : port.dtype == TENON_I64 ? 128 : 224;
    }
    inputs[port.name] = Tensor(port.dtype, dims);
  }
  return inputs;
}

void isolation(const std::string& name, const Model& model, int runs_per_turn, std::chrono::milliseconds pause = {}) {
  std::array<Run, 2> runs;
  for (size_t i = 0; i < 2; ++i) {
    const Session session(Host(Config()
                                   .set(kNoGpus)
                                   .set("threads=1")
                                   .set(i == 0 ? "backends.cpu.isolation=none" : "backends.cpu.isolation=process")),
                          model);
    runs.at(i) = [session, inputs = zeros_for(model)] { session.run(inputs); };
  }
  const auto [near, far] = in_turns(runs, 60, runs_per_turn, pause);
  std::printf("%-28s %12.1f %12.1f %+10.1f %+9.1f%%\n", name.c_str(), near, far, far - near, 100 * (far / near - 1));
}

// Workers inherit it. Two cores may differ in speed by far more than a worker adds to a long run.
void on_one_core(const Run& work) {
  cpu_set_t all{};
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  if (sched_getaffinity(0, sizeof(all), &all) != 0 || sched_setaffinity(0, sizeof(one), &one) != 0)
    throw std::runtime_error("the process can't be held to one core");
  work();
  sched_setaffinity(0, sizeof(all), &all);
}

void warm_start() {
  const test::TemporaryFolder cache;
  const Model model = small_model(16);
  Host(Config().set_cache_dir(cache.path())).devices();
  const auto start = [&](const char* setting) {
    return
        [&, setting] { Session(Host(Config().set_cache_dir(cache.path()).set(setting)), model).run(zeros_for(model)); };
  };
  const auto [alone, all] = in_turns({start(kNoGpus), start("version=1")}, 10, 3);
  std::printf("\nA warm start to a first result: %.1f ms with the CPU plugin alone, %.1f ms with all three\n",
              alone / 1000, all / 1000);
}

void hung_worker() {
  const test::TemporaryFolder folder;
  std::filesystem::copy(test::build_path("tests/faults/libtenon_fault.so"), folder.path());
  const Model model = small_model(16);
  std::array<double, 2> longest{};
  for (int round = 0; round < 10; ++round) {
    folder.write("libtenon_fault.so.fault", "");
    std::optional<Session> session(std::in_place, Host(Config().set(kNoGpus).add_plugin_dir(folder.path())), model,
                                   SessionOptions{"fault", true});
    folder.write("libtenon_fault.so.fault", round % 2 == 0 ? "hang run" : "hang release_device");
    const Cancel cancel;
    std::thread runner([&] { test::error_of([&] { session->run(zeros_for(model), {cancel}); }); });
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    longest[0] = std::max(longest[0], microseconds_of([&] {
                            cancel.request();
                            runner.join();
                          }));
    longest[1] = std::max(longest[1], microseconds_of([&] { session.reset(); }));
  }
  std::printf("With a hung worker, at worst: %.0f ms to cancel, %.0f ms to destroy the host\n", longest[0] / 1000,
              longest[1] / 1000);
}

// As when a slider is dragged. Each run spends 150 ms where it can't be stopped.
void many_cancels() {
  const test::TemporaryFolder folder;
  std::filesystem::copy(test::build_path("tests/faults/libtenon_fault.so"), folder.path());
  const Model model = small_model(16);
  const Session session(Host(Config().set(kNoGpus).set("verify=none").add_plugin_dir(folder.path())), model,
                        {"fault", true});
  folder.write("libtenon_fault.so.fault", "slow run");
  const auto run = [&] { session.run(zeros_for(model)); };
  const double usual = microseconds_of(run);
  for (int i = 0; i < 30; ++i) {
    const Task<void> task = start_task(run);
    task.wait(33);
    task.cancel();
    task.wait();
  }
  std::printf("A run of %.0f ms takes %.0f ms just after 30 cancels\n", usual / 1000, microseconds_of(run) / 1000);
}

void model_files() {
  constexpr int64_t kFloats = 64 << 20;
  const test::TemporaryFolder folder;
  test::OnnxBuilder b;
  const auto table = b.floats({kFloats}, std::vector<float>(kFloats, 1));
  const auto file = folder.write("m.onnx", b.finish({b.op("Gather", {table, b.input("x", {1}, TENON_I64)})}));
  const auto load = [&](const char* setting) { return [&, setting] { Model(file, Config().set(setting)); }; };
  const auto [copied, mapped] = in_turns({load("model_files=copy"), load("model_files=map")}, 5, 1);
  std::printf("Loading a model of 256 MB: %.0f ms with a copy, %.1f ms mapped\n", copied / 1000, mapped / 1000);
}

// Each rule has four tests, of which only the last tells the rules apart.
void rules() {
  std::string yaml = "rules:\n";
  for (int i = 0; i < 10000; ++i) {
    yaml += "- {id: r" + std::to_string(i) +
            ", then: {adjust: 1}, when: {vendor: [amd, intel], device_name: {matches: '*uhd*'}, " +
            "driver_version: {min: 100.1, below: 102}, device_id: " + std::to_string(i % 100) + "}}\n";
  }
  Config config;
  const double reading = microseconds_of([&] { config.add_text(yaml); });
  const std::array<tenon_pair, 4> facts{{{"vendor", "intel"},
                                         {"device_name", "Intel(R) UHD Graphics 620"},
                                         {"driver_version", "101.2140"},
                                         {"device_id", "7"}}};
  const tenon_device_report report{
      .struct_size = sizeof(report), .backend = "vulkan", .id = "0", .facts = facts.data(), .fact_count = facts.size()};
  std::vector<double> times(21);
  size_t fired = 0;
  for (double& time : times)
    time = microseconds_of([&] { fired = config.rank_devices(std::array{&report})[0].rule_count; });
  std::printf("10,000 rules, of which %zu match: %.1f ms for a device, and %.0f ms to read\n", fired,
              median(times) / 1000, reading / 1000);
}

}  // namespace

int main(int argc, char** argv) try {
  std::printf("%-28s %12s %12s %10s %10s\n", "MICROSECONDS, ON THE CPU", "IN-PROCESS", "ISOLATED", "ADDED", "SHARE");
  for (const int64_t side : {16, 128, 256}) isolation("product " + std::to_string(side), small_model(side), 50);
  isolation("product 16, after a pause", small_model(16), 3, std::chrono::milliseconds(20));
  on_one_core([&] {
    isolation("product 512, on one core", small_model(512), 3);
    for (const std::filesystem::path file : std::span(argv + 1, argv + argc))
      isolation(file.parent_path().filename(), Model(file), 3);
  });
  warm_start();
  hung_worker();
  many_cancels();
  model_files();
  rules();
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
