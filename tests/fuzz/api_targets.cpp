// What an app's user can bring: models, tensors, configs and device reports.
#include <iostream>

#include "fuzz/target.hpp"
#include "saved_devices.hpp"

namespace tenon::fuzz {
namespace {

// An error that the library didn't word itself is a fault too.
template <class Body>
bool is_accepted(const Body& body) {
  try {
    body();
    return true;
  } catch (const Error& error) {
    const std::string_view text = error.what();
    if (error.status() != TENON_FAILED ||
        (text.find("::") == std::string_view::npos && text.find("at(") == std::string_view::npos))
      return false;
    std::cerr << "an unworded error: " << text << '\n';
    std::abort();
  }
}

Config small_config() {
  return Config().add_text(
      "{backends: {vulkan: {enabled: no}, opencl: {enabled: no}}, threads: 1, max_tensor_mb: 1, max_nodes: 2000, "
      "memory_budget_mb: 128}");
}

const Host& host() {
  static const auto* const one = new Host(small_config());
  return *one;
}

Tensor input_for(const tenon_port& port, int64_t free_size) {
  std::vector<int64_t> dims(port.shape.dims, port.shape.dims + std::max<int64_t>(port.shape.rank, 0));
  std::ranges::replace(dims, TENON_UNKNOWN, free_size);
  double count = 1;
  for (const int64_t size : dims) count *= static_cast<double>(size);
  if (count > 1e5) throw Error(TENON_INVALID, "too large to try");
  Tensor tensor(port.dtype, dims);
  if (port.dtype == TENON_F32)
    std::ranges::generate(tensor.elements<float>(), [i = 0]() mutable { return static_cast<float>(++i % 7) - 2.5F; });
  if (port.dtype == TENON_I64) std::ranges::fill(tensor.elements<int64_t>(), free_size);
  return tensor;
}

// A model may loop for ever, but must heed a cancellation.
bool run_model(std::string_view input) {
  static const auto* const limits = new Config(small_config());
  const Task<void> task = start_task([input] {
    const Model model(std::as_bytes(std::span(input)), *limits);
    preview_nodes(host(), model).explain();
    const Session session(host(), model);
    for (const int64_t free_size : {2, 0}) {
      Inputs inputs;
      for (const tenon_port& port : model.inputs()) inputs[port.name] = input_for(port, free_size);
      session.run(inputs);
    }
  });
  if (!task.wait(300)) task.cancel();
  return is_accepted([&] { task.result(); });
}

// What has been read can be written, and read again as the same.
bool run_tensor(std::string_view input) {
  return is_accepted([&] {
    const Tensor tensor = Tensor::load(scratch_file("tensor", input));
    for (const char* name : {"copy.pb", "copy.npy"}) {
      const std::string file = scratch_folder() / name;
      tensor.save(file);
      const Tensor copy = Tensor::load(file);
      if (copy.dtype() != tensor.dtype() || !std::ranges::equal(copy.dims(), tensor.dims())) std::abort();
    }
  });
}

// The host isn't given it, since it may name any folder or program.
bool run_config(std::string_view input) {
  static const auto* const base = new std::string("max_config_values: 20000");
  static const DeviceList* const own = new DeviceList(host().devices());
  static const std::array<tenon_pair, 5> facts{{{"os", "windows"},
                                                {"vendor", "intel"},
                                                {"driver_version", "101.2111"},
                                                {"features", "fp16 subgroups"},
                                                {"memory_mb", "8192"}}};
  const tenon_device_report gpu{
      .struct_size = sizeof(gpu), .backend = "vulkan", .id = "0", .facts = facts.data(), .fact_count = facts.size()};
  return is_accepted([&] {
    Config()
        .add_text(*base)
        .add_file(scratch_file("tenon.yaml", input))
        .rank_devices(std::array{&gpu, &(*own)[0]})
        .explain();
  });
}

bool run_report(std::string_view input) try {
  static const auto* const config = new Config;
  return is_accepted([&] {
    const DeviceList devices = cli::rank_saved_devices(*config, scratch_file("report.json", input));
    devices.explain();
    devices.report();
  });
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

std::vector<Target> targets() {
  host();
  std::vector<Target> all = input_targets();
  all.insert(all.end(), {{"onnx", run_model}, {"npy", run_tensor}, {"config", run_config}, {"report", run_report}});
  return all;
}

}  // namespace tenon::fuzz
