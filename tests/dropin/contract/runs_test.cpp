// Runs: plain, bound, terminated, asynchronous and profiled.
#include <numeric>

#include "support.hpp"

namespace tenon::test {
namespace {

using Runs = WithEnvironment;
using TenonRuns = WithEnvironment;
using Names = std::vector<const char*>;

constexpr auto kFloat = ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;

TEST_F(Runs, GiveTheOutputsThatAreAskedForInTheirOrder) {
  Ort::Session session = open("scale.onnx");
  std::array<Ort::Value, 2> inputs{tensor({10, 20, 30}, {3}), tensor({1, 2, 3, 4, 5, 6}, {2, 3})};
  EXPECT_THAT(elements_of(run(session, inputs[1], "sum")), ElementsAre(2, 4, 6, 5, 7, 9));
  const auto results = session.Run({}, Names{"w", "x"}.data(), inputs.data(), 2, Names{"sum", "y", "sum"}.data(), 3);
  session = Ort::Session(nullptr);
  EXPECT_THAT(elements_of(results[0]), ElementsAre(11, 22, 33, 14, 25, 36));
  EXPECT_THAT(elements_of(results[1]), ElementsAre(10, 40, 90, 40, 100, 180));
  EXPECT_EQ(elements_of(results[2]), elements_of(results[0]));
}

TEST_F(Runs, RefuseBadListsAndLeaveTheOutputsAlone) {
  Ort::Session session = open("scale.onnx");
  const Ort::Value x = tensor({1, 1, 1}, {1, 3});
  const auto code = [&](const char* input, const OrtValue* value, const char* output, size_t outputs = 1) {
    OrtValue* result = nullptr;
    const OrtErrorCode found = code_of(api().Run(session, nullptr, &input, &value, 1, &output, outputs, &result));
    EXPECT_EQ(Ort::Value(result) != nullptr, found == ORT_OK);
    return found;
  };
  EXPECT_EQ(code("z", x, "y"), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(code("", x, "y"), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(code("x", nullptr, "y"), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(code("x", x, "z"), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(code("x", x, "y", 0), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(code("x", tensor<double>({1, 1, 1}, {1, 3}), "y"), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(code("x", tensor({1, 1, 1}, {3}), "y"), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(code("x", tensor({1, 1}, {1, 2}), "y"), ORT_INVALID_ARGUMENT);
  EXPECT_NE(code("w", tensor({1, 1, 1}, {3}), "y"), ORT_OK);
  EXPECT_EQ(code("x", x, "y"), ORT_OK);
  Ort::Session picker = open("pick.onnx");
  EXPECT_CODE(run(picker, tensor<int64_t>({3}, {1})), ORT_INVALID_ARGUMENT);
  EXPECT_THAT(shape_of(run(picker, tensor<int64_t>({}, {0}))), ElementsAre(0));
}

TEST_F(Runs, NameTheUsualMistakesInTheUsualWords) {
  Ort::Session session = open("scale.onnx");
  const auto said = [&](const char* input, const Ort::Value& value, const char* output = "y") {
    return std::string(error_of([&] { session.Run({}, &input, &value, 1, &output, 1); }).what());
  };
  EXPECT_THAT(said("z", tensor({1, 1, 1}, {1, 3})), HasSubstr("Invalid input name: z"));
  EXPECT_THAT(said("x", tensor({1, 1, 1}, {1, 3}), "z"), HasSubstr("Invalid output name: z"));
  EXPECT_THAT(said("x", tensor<double>({1, 1, 1}, {1, 3})), HasSubstr("Unexpected input data type"));
  EXPECT_THAT(said("x", tensor({1, 1, 1}, {3})), HasSubstr("Invalid rank for input: x"));
  EXPECT_THAT(said("x", tensor({1, 1}, {1, 2})), HasSubstr("Got invalid dimensions for input: x"));
  EXPECT_THAT(said("w", tensor({1, 1, 1}, {3})), HasSubstr("Missing Input: x"));
}

TEST_F(Runs, WriteAnOutputThatTheAppBrings) {
  Ort::Session session = open("scale.onnx");
  std::vector<float> room(6);
  const Ort::Value x = tensor({2, 2, 2}, {1, 3});
  Ort::Value y = borrowed(room, {1, 3});
  session.Run({}, Names{"x"}.data(), &x, 1, Names{"y"}.data(), &y, 1);
  EXPECT_THAT(room, ElementsAre(2, 4, 6, 0, 0, 0));
  EXPECT_EQ(y.GetTensorRawData(), room.data());
  session.Run({}, Names{"x"}.data(), &y, 1, Names{"y"}.data(), &y, 1);
  EXPECT_THAT(room, ElementsAre(2, 8, 18, 0, 0, 0));
  Ort::Value wrong = borrowed(room, {3, 2});
  EXPECT_CODE(session.Run({}, Names{"x"}.data(), &x, 1, Names{"y"}.data(), &wrong, 1), ORT_INVALID_ARGUMENT);
}

// Each model transposes 2 by 3 elements of the type that it is named after.
TEST_F(Runs, TakeEveryTypeOfWholeBytesAtAnyAlignment) {
  for (const int number : {1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 16, 17, 18, 19, 20}) {
    const auto type = static_cast<ONNXTensorElementDataType>(number);
    Ort::Session session = open("transpose" + std::to_string(number) + ".onnx");
    const size_t size = allocated(type, {}).GetTensorSizeInBytes();
    for (const size_t offset : {0, 1}) {
      std::string bytes(offset + 6 * size, '\0');
      std::iota(bytes.begin(), bytes.end(), '\0');
      std::string expected;
      for (const size_t i : {0, 3, 1, 4, 2, 5}) expected += bytes.substr(offset + i * size, size);
      const Ort::Value y =
          run(session, Ort::Value::CreateTensor(cpu(), &bytes[offset], 6 * size, Shape{2, 3}.data(), 2, type));
      EXPECT_EQ(y.GetTensorTypeAndShapeInfo().GetElementType(), type);
      EXPECT_EQ(std::string(y.GetTensorData<char>(), 6 * size), expected) << number;
    }
  }
}

TEST_F(Runs, TakeStringsAndPackedElements) {
  Ort::Session texts = open("transpose8.onnx");
  Ort::Value x = allocated(ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING, {2, 3});
  x.FillStringTensor(Names{"a", "", "ç", "a string that is too long to lie in its object", "e", "f"}.data(), 6);
  EXPECT_EQ(run(texts, x).GetStringTensorElement(1), x.GetStringTensorElement(3));
  Ort::Value given = allocated(ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING, {3, 2});
  texts.Run({}, Names{"x"}.data(), &x, 1, Names{"y"}.data(), &given, 1);
  EXPECT_EQ(given.GetStringTensorElement(4), "ç");

  for (const auto type : {ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT4, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT4}) {
    Ort::Session nibbles = open("transpose" + std::to_string(type) + ".onnx");
    std::array<uint8_t, 3> packed{0x21, 0xc3, 0xed};
    const Ort::Value y = run(nibbles, Ort::Value::CreateTensor(cpu(), packed.data(), 3, Shape{2, 3}.data(), 2, type));
    EXPECT_THAT(std::vector(y.GetTensorData<uint8_t>(), y.GetTensorData<uint8_t>() + 3), ElementsAre(0xc1, 0xd2, 0xe3));
  }
}

TEST_F(Runs, ABindingKeepsItsValuesAndTheirOrder) {
  Ort::Session session = open("scale.onnx");
  Ort::IoBinding binding(session);
  EXPECT_TRUE(binding.GetOutputNames().empty() && binding.GetOutputValues().empty());
  std::vector<float> x{1, 1, 1};
  std::vector<float> sum(3);
  binding.BindInput("x", tensor({9, 9, 9}, {1, 3}));
  binding.BindInput("x", borrowed(x, {1, 3}));
  EXPECT_CODE(session.Run({}, binding), ORT_INVALID_ARGUMENT);
  binding.BindOutput("sum", borrowed(sum, {1, 3}));
  binding.BindOutput("y", cpu());
  EXPECT_FALSE(binding.GetOutputValues().at(1).HasValue());
  x[0] = 5;
  binding.SynchronizeInputs();
  session.Run({}, binding);
  binding.SynchronizeOutputs();
  EXPECT_THAT(binding.GetOutputNames(), ElementsAre("sum", "y"));
  const std::vector<Ort::Value> values = binding.GetOutputValues();
  binding.ClearBoundOutputs();
  EXPECT_EQ(values[0].GetTensorRawData(), sum.data());
  EXPECT_THAT(sum, ElementsAre(6, 3, 4));
  EXPECT_THAT(elements_of(values[1]), ElementsAre(5, 2, 3));
  binding.BindOutput("z", cpu());
  EXPECT_CODE(session.Run({}, binding), ORT_INVALID_ARGUMENT);
}

// Queries of zero weigh all keys alike, so each result is the mean of the values so far.
TEST_F(Runs, OneBufferServesAsPastAndPresent) {
  Ort::Session session = open("decoder.onnx");
  std::vector<float> keys(size_t{4} * 8, -1);
  std::vector<float> values(size_t{4} * 8, -1);
  Ort::IoBinding binding(session);
  for (const auto& [kind, cache] : {std::pair("key", &keys), {"value", &values}}) {
    binding.BindInput((std::string("past_") + kind).c_str(), borrowed(*cache, {1, 1, 4, 8}));
    binding.BindOutput((std::string("present_") + kind).c_str(), borrowed(*cache, {1, 1, 4, 8}));
  }
  binding.BindOutput("y", cpu());
  binding.BindInput("query", tensor(std::vector<float>(8, 0), {1, 1, 8}));
  for (int32_t position = 0; position < 3; ++position) {
    binding.BindInput("token", tensor(std::vector<float>(8, 2 * static_cast<float>(position)), {1, 1, 8}));
    binding.BindInput("last", tensor<int32_t>({position}, {1}));
    binding.BindInput("total", tensor<int32_t>({position + 1}, {}));
    session.Run({}, binding);
    EXPECT_THAT(elements_of(binding.GetOutputValues()[2]),
                testing::Each(testing::FloatEq(static_cast<float>(position))));
  }
  for (const auto& cache : {keys, values})
    EXPECT_THAT((std::array{cache[0], cache[8], cache[23], cache[24]}), ElementsAre(0, 2, 4, -1));
}

TEST_F(Runs, OptionsAreReadBack) {
  Ort::RunOptions options;
  EXPECT_EQ(
      std::tuple(options.GetRunLogSeverityLevel(), options.GetRunLogVerbosityLevel(), std::string(options.GetRunTag())),
      std::tuple(-1, 0, ""));
  options.SetRunLogSeverityLevel(4).SetRunLogVerbosityLevel(2).SetRunTag("tag").AddConfigEntry("key", "value");
  EXPECT_EQ(
      std::tuple(options.GetRunLogSeverityLevel(), options.GetRunLogVerbosityLevel(), std::string(options.GetRunTag())),
      std::tuple(4, 2, "tag"));
  EXPECT_STREQ(options.GetConfigEntry("key"), "value");
  EXPECT_EQ(options.GetConfigEntry("other"), nullptr);
}

// The model would loop for years.
TEST_F(Runs, AreTerminatedUntilThatIsLifted) {
  Ort::Session slow = open("slow.onnx");
  Ort::Session quick = open("scale.onnx");
  const Ort::Value x = tensor({1, 1, 1}, {1, 3});
  Ort::RunOptions options;
  auto running = std::async(std::launch::async, [&] { return error_of([&] { run(slow, x, "y", options); }); });
  EXPECT_EQ(running.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  options.SetTerminate();
  const Ort::Exception error = running.get();
  EXPECT_EQ(error.GetOrtErrorCode(), ORT_FAIL);
  EXPECT_THAT(error.what(), HasSubstr("Exiting due to terminate flag"));
  EXPECT_CODE(run(quick, x, "y", options), ORT_FAIL);
  options.UnsetTerminate();
  EXPECT_CODE(run(quick, x, "y", options), ORT_OK);
}

struct Ending {
  static void tell(void* ending, OrtValue** /*outputs*/, size_t count, OrtStatus* status) {
    static_cast<Ending*>(ending)->promise.set_value({count, code_of(status), std::this_thread::get_id()});
  }
  std::promise<std::tuple<size_t, OrtErrorCode, std::thread::id>> promise;
};

TEST_F(Runs, EndOnAnotherThreadWhenTheyAreAsynchronous) {
  options_.SetIntraOpNumThreads(2);
  Ort::Session session = open("scale.onnx");
  const Ort::Value x = tensor({2, 2, 2}, {1, 3});
  const Ort::RunOptions options;
  const char* input = "x";
  for (const char* output : {"y", "z"}) {
    Ending ending;
    Ort::Value y(nullptr);
    session.RunAsync(options, &input, &x, 1, &output, &y, 1, Ending::tell, &ending);
    const auto [count, code, thread] = ending.promise.get_future().get();
    EXPECT_NE(thread, std::this_thread::get_id());
    EXPECT_EQ(std::pair(count, code),
              *output == 'y' ? std::pair(size_t{1}, ORT_OK) : std::pair(size_t{0}, ORT_INVALID_ARGUMENT));
    if (code == ORT_OK) EXPECT_THAT(elements_of(y), ElementsAre(2, 4, 6));
  }
}

TEST_F(Runs, ManyThreadsShareASession) {
  Ort::Session session = open("scale.onnx");
  std::vector<std::jthread> threads;
  for (const float own : {1.0F, 2.0F, 3.0F, 4.0F}) {
    threads.emplace_back([&session, own] {
      for (int i = 0; i < 200; ++i)
        ASSERT_EQ(elements_of(run(session, tensor({own, own, own}, {1, 3}), i % 2 != 0 ? "y" : "sum"))[2],
                  i % 2 != 0 ? own * 3 : own + 3);
    });
  }
}

TEST_F(Runs, AProfileListsTheirNodes) {
  EXPECT_STREQ(open("scale.onnx").EndProfilingAllocated(allocator_).get(), "");
  options_.EnableProfiling(ORT_TSTR("profile"));
  Ort::Session session = open("scale.onnx");
  const auto now = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  EXPECT_NEAR(static_cast<double>(session.GetProfilingStartTimeNs()), static_cast<double>(now), 60e9);
  run(session, tensor({1, 1, 1}, {1, 3}));
  const std::string file = session.EndProfilingAllocated(allocator_).get();
  EXPECT_THAT(file, testing::AllOf(testing::StartsWith("profile_2"), testing::EndsWith(".json")));
  EXPECT_THAT(bytes_of(file),
              testing::AllOf(testing::StartsWith("["), HasSubstr("_kernel_time"), HasSubstr("\"Mul\"")));
  std::filesystem::remove(file);
}

// ONNX numbers these 25 and 26, and the header 24 and 25.
TEST_F(TenonRuns, TakeElementsOfTwoBits) {
  for (const auto& [type, model] : {std::pair(ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT2, "transpose25.onnx"),
                                    {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT2, "transpose26.onnx"}}) {
    Ort::Session session = open(model);
    EXPECT_EQ(session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetElementType(), type);
    std::array<uint8_t, 2> packed{0b11'10'01'00, 0b10'01};
    const Ort::Value y = run(session, Ort::Value::CreateTensor(cpu(), packed.data(), 2, Shape{2, 3}.data(), 2, type));
    EXPECT_EQ(y.GetTensorTypeAndShapeInfo().GetElementType(), type);
    EXPECT_EQ(std::pair(y.GetTensorData<uint8_t>()[0], y.GetTensorData<uint8_t>()[1]),
              (std::pair<uint8_t, uint8_t>(0b01'01'11'00, 0b10'10)));
  }
}

TEST_F(TenonRuns, ACallbackMayReleaseItsSession) {
  struct Owner {
    Ort::Session session;
    std::promise<OrtErrorCode> end{};
  } owner{open("scale.onnx")};
  const Ort::Value x = tensor({2, 2, 2}, {1, 3});
  const Names names{"x", "y"};
  Ort::Value y(nullptr);
  const auto finish = [](void* context, OrtValue**, size_t, OrtStatus* status) {
    static_cast<Owner*>(context)->session = Ort::Session(nullptr);
    static_cast<Owner*>(context)->end.set_value(code_of(status));
  };
  std::future<OrtErrorCode> end = owner.end.get_future();
  owner.session.RunAsync(Ort::RunOptions(nullptr), &names[0], &x, 1, &names[1], &y, 1, finish, &owner);
  EXPECT_EQ(end.get(), ORT_OK);
}

TEST_F(TenonRuns, ABoundOutputFollowsTheInputsShapeAndTensorsAreCopied) {
  Ort::Session session = open("scale.onnx");
  Ort::IoBinding binding(session);
  binding.BindOutput("y", cpu());
  for (const int64_t batch : {1, 2}) {
    binding.BindInput("x", tensor(std::vector<float>(static_cast<size_t>(3 * batch), 1), {batch, 3}));
    session.Run({}, binding);
  }
  std::vector<Ort::Value> copies;
  copies.push_back(allocated(kFloat, {2, 3}));
  EXPECT_TRUE(environment_.CopyTensors(binding.GetOutputValues(), copies, nullptr).IsOK());
  EXPECT_THAT(elements_of(copies[0]), ElementsAre(1, 2, 3, 1, 2, 3));
}

}  // namespace
}  // namespace tenon::test
