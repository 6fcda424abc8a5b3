// What one call costs: a small eager op, and a run of one node beside ONNX Runtime's.
#include <onnxruntime_cxx_api.h>

#include "bench/timing.hpp"
#include "support/onnx_builder.hpp"
#include "tenon/tenon.hpp"

namespace {

using namespace tenon;
using namespace tenon::bench;

constexpr int kCalls = 1000;  // in one timing, since the clock is slow beside them
constexpr int64_t kSide = 8;

Run repeated(const auto& call) {
  return [=] {
    for (int i = 0; i < kCalls; ++i) call();
  };
}

void compare(const std::string& op, size_t input_count, int threads) {
  std::vector<float> values(kSide * kSide);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % 7) - 3;
  const std::vector<int64_t> dims{kSide, kSide};
  const std::array<const char*, 2> names{"a", "b"};
  const Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  test::OnnxBuilder builder;
  std::vector<std::string> operands;
  std::vector<Tensor> tensors;
  Inputs inputs;
  std::vector<Ort::Value> peer_inputs;
  for (const char* name : std::span(names).first(input_count)) {
    operands.push_back(builder.input(name, dims));
    tensors.push_back(inputs[name] = Tensor::borrow(dims, values));
    peer_inputs.push_back(Ort::Value::CreateTensor(memory, values.data(), values.size(), dims.data(), dims.size()));
  }
  const std::string output = builder.op(op, operands);
  const std::string bytes = builder.finish({output});

  static const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
  Ort::SessionOptions settings;
  settings.SetIntraOpNumThreads(threads);
  Ort::Session peer(environment, bytes.data(), bytes.size(), settings);
  const Ort::RunOptions options;
  const char* wanted = output.c_str();
  const auto run_peer = [&] { return peer.Run(options, names.data(), peer_inputs.data(), input_count, &wanted, 1); };

  const Host host(Config().set("threads=" + std::to_string(threads)).set("startup_wait_ms=60000"));
  const Session session(host, Model(std::as_bytes(std::span(bytes))));
  const Scope eager = Scope::eager(host);
  const std::vector<Ort::Value> expected = run_peer();
  for (const Tensor& ours : {session.run(inputs)[0], eager(op, tensors)}) {
    const std::span<float> found = ours.elements<float>();
    const auto is_close = [](float a, float b) { return std::abs(a - b) < 1e-5F; };
    if (!std::equal(found.begin(), found.end(), expected[0].GetTensorData<float>(), is_close))
      throw std::runtime_error(op + ": the results differ, so the times would mean nothing");
  }
  const auto [run, peer_run] = in_turns({repeated([&] { session.run(inputs); }), repeated(run_peer)}, 20, 5);
  const double at_once = in_turns({repeated([&] { eager(op, tensors); }), repeated(run_peer)}, 20, 5)[0];
  std::printf("%-14s %7d %8.2f %8.2f %13.2f\n", op.c_str(), threads, at_once / kCalls, run / kCalls, peer_run / kCalls);
}

}  // namespace

int main() try {
  std::printf("\n%-14s %7s %8s %8s %13s\n", "MICROSECONDS", "THREADS", "EAGER", "SESSION", "ONNX RUNTIME");
  for (const int threads : {1, 2}) {
    for (const auto& [op, inputs] : {std::pair("Add", 2), {"Relu", 1}, {"MatMul", 2}, {"Softmax", 1}})
      compare(op, inputs, threads);
  }
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
