// What a call costs through the drop-in for ONNX Runtime, beside the same call through tenon.h.
#include <onnxruntime_c_api.h>

#include "bench/timing.hpp"
#include "support/onnx_builder.hpp"
#include "tenon/tenon.hpp"

namespace {

using namespace tenon;
using namespace tenon::bench;

constexpr int kCalls = 1000;  // in one timing, since the clock is slow beside them
constexpr std::array<int64_t, 2> kDims{8, 8};

const OrtApi& api() { return *OrtGetApiBase()->GetApi(ORT_API_VERSION); }

void check(OrtStatus* status) {
  if (status != nullptr) throw std::runtime_error(api().GetErrorMessage(status));
}

// Each call wraps its inputs, runs, reads the first element of each result, and releases them all.
void compare(OrtEnv* environment, size_t count) {
  std::vector<float> values(kDims[0] * kDims[1], -2);
  const size_t bytes = values.size() * sizeof(float);
  test::OnnxBuilder builder;
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  for (size_t i = 0; i < count; ++i) {
    input_names.push_back(builder.input("x" + std::to_string(i), {kDims.begin(), kDims.end()}));
    output_names.push_back(builder.op("Neg", {input_names.back()}));
  }
  const std::string model = builder.finish(output_names);
  const auto expect_two = [](const void* data) {
    if (*static_cast<const float*>(data) != 2) throw std::runtime_error("a result is wrong");
  };

  const Session own(Host(Config().use_environment().set("threads=1")), Model(std::as_bytes(std::span(model))));
  std::vector<tenon_input> inputs(count);
  std::vector<tenon_tensor*> results(count);
  const auto through_tenon = [&] {
    for (size_t i = 0; i < count; ++i) {
      tenon_tensor* tensor = nullptr;
      detail::call(tenon_tensor_wrap, TENON_F32, tenon_shape{2, kDims.data()}, values.data(), bytes, nullptr, nullptr,
                   &tensor);
      inputs[i] = {input_names[i].c_str(), tensor};
    }
    detail::call(tenon_session_run, own.get(), inputs.data(), count, results.data(), count, nullptr);
    for (size_t i = 0; i < count; ++i) {
      expect_two(tenon_tensor_data(results[i]));
      tenon_tensor_release(std::exchange(results[i], nullptr));
      tenon_tensor_release(const_cast<tenon_tensor*>(inputs[i].tensor));
    }
  };

  OrtSessionOptions* options = nullptr;
  OrtRunOptions* run_options = nullptr;
  OrtMemoryInfo* memory = nullptr;
  OrtSession* session = nullptr;
  check(api().CreateSessionOptions(&options));
  check(api().SetIntraOpNumThreads(options, 1));
  check(api().CreateRunOptions(&run_options));
  check(api().CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &memory));
  check(api().CreateSessionFromArray(environment, model.data(), model.size(), options, &session));
  std::vector<const char*> names;
  for (const auto* list : {&input_names, &output_names})
    std::ranges::transform(*list, std::back_inserter(names), &std::string::c_str);
  std::vector<OrtValue*> all(2 * count);
  const auto through_drop_in = [&, ort = &api()] {
    for (size_t i = 0; i < count; ++i) {
      check(ort->CreateTensorWithDataAsOrtValue(memory, values.data(), bytes, kDims.data(), 2,
                                                ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &all[i]));
    }
    check(ort->Run(session, run_options, names.data(), all.data(), count, &names[count], count, &all[count]));
    for (OrtValue* result : std::span(all).last(count)) {
      void* data = nullptr;
      check(ort->GetTensorMutableData(result, &data));
      expect_two(data);
    }
    for (OrtValue*& value : all) ort->ReleaseValue(std::exchange(value, nullptr));
  };

  const auto repeated = [](const auto& call) -> Run {
    return [&call] {
      for (int i = 0; i < kCalls; ++i) call();
    };
  };
  const auto [direct, dropped_in] = in_turns({repeated(through_tenon), repeated(through_drop_in)}, 20, 5);
  std::printf("%18zu %8.2f %8.2f %8.2f\n", count, direct / kCalls, dropped_in / kCalls, (dropped_in - direct) / kCalls);
  api().ReleaseSession(session);
  api().ReleaseMemoryInfo(memory);
  api().ReleaseRunOptions(run_options);
  api().ReleaseSessionOptions(options);
}

}  // namespace

int main() try {
  OrtEnv* environment = nullptr;
  check(api().CreateEnv(ORT_LOGGING_LEVEL_ERROR, "bench", &environment));
  std::printf("\nMicroseconds for one call\n%18s %8s %8s %8s\n", "INPUTS AND OUTPUTS", "TENON.H", "DROP-IN", "MORE");
  for (const size_t count : {1, 2, 4, 8}) compare(environment, count);
  api().ReleaseEnv(environment);
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
