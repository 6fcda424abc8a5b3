// Environments, options, loading, and what a session tells of its model.
#include <random>

#include "support.hpp"

namespace tenon::test {
namespace {

using Sessions = WithEnvironment;
using TenonSessions = WithEnvironment;

struct Lines : std::vector<std::string> {
  static void ORT_API_CALL add(void* lines, OrtLoggingLevel, const char*, const char* id, const char*,
                               const char* text) {
    static_cast<Lines*>(lines)->push_back(std::string(id) + ": " + text);
  }
};

TEST(Statuses, KeepTheirCodeAndText) {
  const Ort::Status status("what happened", ORT_NO_MODEL);
  EXPECT_EQ(status.GetErrorCode(), ORT_NO_MODEL);
  EXPECT_EQ(status.GetErrorMessage(), "what happened");
  api().ReleaseStatus(nullptr);
  api().ReleaseValue(nullptr);
  api().ReleaseSession(nullptr);
  api().ReleaseEnv(nullptr);
}

TEST(Environments, AreOneWhileAnyIsHeldAndLogAtTheirLevel) {
  Lines lines;
  {
    Ort::Env first(ORT_LOGGING_LEVEL_FATAL, "app", Lines::add, &lines);
    EXPECT_EQ(static_cast<OrtEnv*>(Ort::Env()), static_cast<OrtEnv*>(first));
    const Ort::Session quiet(first, ORT_TSTR("scale.onnx"), Ort::SessionOptions());
    EXPECT_THAT(lines, ElementsAre());
    first.UpdateEnvWithCustomLogLevel(ORT_LOGGING_LEVEL_INFO);
    Ort::SessionOptions options;
    options.SetLogId("mine");
    const Ort::Session talkative(first, ORT_TSTR("scale.onnx"), options);
  }
  EXPECT_THAT(lines, testing::Contains(testing::StartsWith("mine: ")));
}

TEST(Environments, GlobalThreadsServeASessionThatHasNone) {
  Ort::SessionOptions options;
  options.DisablePerSessionThreads();
  EXPECT_CODE(Ort::Session(Ort::Env(ORT_LOGGING_LEVEL_FATAL), ORT_TSTR("scale.onnx"), options), ORT_FAIL);
  Ort::ThreadingOptions threading;
  threading.SetGlobalIntraOpNumThreads(2).SetGlobalInterOpNumThreads(1).SetGlobalSpinControl(0);
  EXPECT_CODE(threading.SetGlobalSpinControl(2), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(Ort::Session(Ort::Env(threading, ORT_LOGGING_LEVEL_FATAL), ORT_TSTR("scale.onnx"), options), ORT_OK);
}

TEST_F(Sessions, HaveALoggerOfTheirOwn) {
  Lines lines;
  options_.SetLogSeverityLevel(ORT_LOGGING_LEVEL_INFO);
  EXPECT_EQ(code_of(api().SetUserLoggingFunction(options_, Lines::add, &lines)), ORT_OK);
  open("scale.onnx");
  EXPECT_FALSE(lines.empty());
}

TEST_F(Sessions, AllocatorsAreRegistered) {
  CountingAllocator own;
  environment_.RegisterAllocator(&own);
  EXPECT_EQ(static_cast<OrtAllocator*>(environment_.GetSharedAllocator(own.place)), &own);
  environment_.UnregisterAllocator(own.place);
  EXPECT_CODE(environment_.UnregisterAllocator(own.place), ORT_INVALID_ARGUMENT);
  const Ort::Session session = open("scale.onnx");
  EXPECT_EQ(Ort::Allocator(session, cpu()).GetInfo().GetAllocatorName(), "Cpu");
  EXPECT_CODE(Ort::Allocator(session, Ort::MemoryInfo("Cuda", OrtDeviceAllocator, 0, OrtMemTypeDefault)),
              ORT_INVALID_ARGUMENT);
}

TEST_F(Sessions, ConfigEntriesAreKeptAndCloned) {
  options_.AddConfigEntry("key", "first").AddConfigEntry("key", "value");
  const Ort::SessionOptions clone = options_.Clone();
  options_.AddConfigEntry("other", "");
  EXPECT_EQ(clone.GetConfigEntry("key"), "value");
  EXPECT_FALSE(clone.HasConfigEntry("other"));
  EXPECT_CODE(clone.GetConfigEntry("other"), ORT_INVALID_ARGUMENT);
  std::array<char, 5> room{};
  size_t bytes = room.size();
  EXPECT_EQ(code_of(api().GetSessionConfigEntry(clone, "key", room.data(), &bytes)), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(bytes, 6);
  EXPECT_CODE(options_.AddConfigEntry("", "x"), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(options_.AddConfigEntry(std::string(1025, 'k').c_str(), "x"), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(options_.AddConfigEntry("key", std::string(8193, 'v').c_str()), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(options_.AddConfigEntry("key", std::string(4096, 'v').c_str()), ORT_OK);

  Ort::KeyValuePairs pairs({{"a", "1"}, {"b", "2"}});
  pairs.Add("a", "3");
  pairs.Remove("b");
  EXPECT_THAT(pairs.GetKeyValuePairs(), ElementsAre(testing::Pair("a", "3")));
  EXPECT_EQ(pairs.GetValue("b"), nullptr);
}

TEST_F(Sessions, HintsAreAcceptedAndNonsenseIsNot) {
  options_.DisableCpuMemArena().DisableMemPattern().SetExecutionMode(ORT_PARALLEL).SetInterOpNumThreads(2);
  options_.SetGraphOptimizationLevel(ORT_DISABLE_ALL).SetDeterministicCompute(true).SetIntraOpNumThreads(1);
  Ort::PrepackedWeightsContainer shared;
  Ort::Session session(environment_, ORT_TSTR("scale.onnx"), options_, shared);
  EXPECT_THAT(elements_of(run(session, tensor({1, 1, 1}, {1, 3}))), ElementsAre(1, 2, 3));
  EXPECT_CODE(options_.SetGraphOptimizationLevel(static_cast<GraphOptimizationLevel>(50)), ORT_INVALID_ARGUMENT);
  EXPECT_CODE(options_.AppendExecutionProvider("Abacus"), ORT_INVALID_ARGUMENT);
  EXPECT_THAT(Ort::GetAvailableProviders(), testing::Contains("CPUExecutionProvider"));
  const Ort::ConstEpDevice device = environment_.GetEpDevices().at(0);
  EXPECT_STREQ(device.EpName(), "CPUExecutionProvider");
  EXPECT_EQ(device.Device().Type(), OrtHardwareDeviceType_CPU);
}

TEST_F(Sessions, TellTheirPorts) {
  const Ort::Session session = open("scale.onnx");
  EXPECT_THAT(session.GetInputNames(), ElementsAre("x"));
  EXPECT_THAT(session.GetOutputNames(), ElementsAre("y", "sum"));
  EXPECT_THAT(session.GetOverridableInitializerNames(), ElementsAre("w"));
  EXPECT_THAT(session.GetOverridableInitializerTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape(), ElementsAre(3));
  for (const Ort::TypeInfo& type : {session.GetInputTypeInfo(0), session.GetOutputTypeInfo(0)}) {
    EXPECT_THAT(type.GetTensorTypeAndShapeInfo().GetShape(), ElementsAre(-1, 3));
    EXPECT_THAT(type.GetTensorTypeAndShapeInfo().GetSymbolicDimensions(),
                ElementsAre(testing::StrEq("batch"), testing::StrEq("")));
  }
  const Ort::TypeInfo input = session.GetInputTypeInfo(0);
  const char* denotation = nullptr;
  size_t bytes = 0;
  EXPECT_EQ(code_of(api().GetDenotationFromTypeInfo(input, &denotation, &bytes)), ORT_OK);
  EXPECT_EQ(std::string_view(denotation, bytes), "TENSOR");
  EXPECT_EQ(session.GetMemoryInfoForOutputs().at(1).GetDeviceType(), OrtMemoryInfoDeviceType_CPU);
  EXPECT_CODE(session.GetInputTypeInfo(1), ORT_FAIL);
  EXPECT_CODE(session.GetOutputNameAllocated(2, allocator_), ORT_FAIL);
  EXPECT_EQ(open("old.onnx").GetOverridableInitializerCount(), 0);
  EXPECT_FALSE(open("slow.onnx").GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().HasShape());
}

TEST_F(Sessions, TellTheirMetadataInTheAppsMemory) {
  const Ort::ModelMetadata metadata = open("scale.onnx").GetModelMetadata();
  CountingAllocator own;
  EXPECT_STREQ(metadata.GetProducerNameAllocated(&own).get(), "maker");
  EXPECT_STREQ(metadata.GetGraphNameAllocated(&own).get(), "test");
  EXPECT_STREQ(metadata.GetDomainAllocated(&own).get(), "org.example");
  EXPECT_STREQ(metadata.GetDescriptionAllocated(&own).get(), "of the model");
  EXPECT_STREQ(metadata.GetGraphDescriptionAllocated(&own).get(), "of the graph");
  EXPECT_STREQ(metadata.LookupCustomMetadataMapAllocated("rate", &own).get(), "22050");
  EXPECT_EQ(metadata.LookupCustomMetadataMapAllocated("speed", &own), nullptr);
  EXPECT_STREQ(metadata.GetCustomMetadataMapKeysAllocated(&own).at(0).get(), "rate");
  EXPECT_EQ(metadata.GetVersion(), 7);
  const Ort::ModelMetadata bare = open("slow.onnx").GetModelMetadata();
  EXPECT_EQ(bare.GetVersion(), INT64_MAX);
  EXPECT_TRUE(bare.GetCustomMetadataMapKeysAllocated(&own).empty());
  EXPECT_EQ(own.live, 0);
}

TEST_F(Sessions, FreeSizesAreFixedByNameOrDenotation) {
  for (const bool by_name : {true, false}) {
    options_ = {};
    // The C++ wrapper of the second calls the first.
    EXPECT_EQ(code_of(by_name ? api().AddFreeDimensionOverrideByName(options_, "batch", 2)
                              : api().AddFreeDimensionOverride(options_, "data_batch", 2)),
              ORT_OK);
    Ort::Session session = open("scale.onnx");
    EXPECT_THAT(session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape(), ElementsAre(2, 3));
    EXPECT_THAT(session.GetOutputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape(), ElementsAre(2, 3));
    EXPECT_CODE(run(session, tensor({1, 1, 1}, {1, 3})), ORT_INVALID_ARGUMENT);
  }
  EXPECT_EQ(code_of(api().AddFreeDimensionOverride(options_, "DATA_FEATURE", 4)), ORT_OK);
  EXPECT_CODE(open("scale.onnx"), ORT_INVALID_ARGUMENT);
}

TEST_F(Sessions, BadModelsHaveTheirCodes) {
  EXPECT_CODE(open("missing.onnx"), ORT_NO_SUCHFILE);
  EXPECT_THAT(error_of([&] { open("missing.onnx"); }).what(), HasSubstr("Load model from missing.onnx failed"));
  EXPECT_CODE(Ort::Session(environment_, "", 0, options_), ORT_INVALID_ARGUMENT);
  EXPECT_THAT(error_of([&] { Ort::Session(environment_, "", 0, options_); }).what(), HasSubstr("No graph was found"));
  const std::string whole = bytes_of("scale.onnx");
  EXPECT_CODE(Ort::Session(environment_, whole.data(), whole.size() / 2, options_), ORT_INVALID_PROTOBUF);
  EXPECT_CODE(Ort::Session(environment_, "hello, world", 12, options_), ORT_INVALID_PROTOBUF);
  EXPECT_CODE(open("mistyped.onnx"), ORT_INVALID_GRAPH);
  EXPECT_THAT(error_of([&] { open("foreign.onnx"); }).what(), HasSubstr("Unheard"));
  options_.SetLoadCancellationFlag(true);
  EXPECT_CODE(open("scale.onnx"), ORT_MODEL_LOAD_CANCELED);
  options_.SetLoadCancellationFlag(false);
  EXPECT_CODE(open("scale.onnx"), ORT_OK);
}

TEST_F(Sessions, TheModelsBytesMayGoOnceItIsLoaded) {
  std::string bytes = bytes_of("scale.onnx");
  Ort::Session session(environment_, bytes.data(), bytes.size(), Ort::SessionOptions(nullptr));
  std::ranges::fill(bytes, '\0');
  EXPECT_THAT(elements_of(run(session, tensor({2, 2, 2}, {1, 3}))), ElementsAre(2, 4, 6));
}

TEST_F(Sessions, WeightsComeFromFoldersMemoryOrTensors) {
  const std::string model = bytes_of("data/external.onnx");
  const auto weights_of = [&](bool from_file) {
    Ort::Session session =
        from_file ? open("data/external.onnx") : Ort::Session(environment_, model.data(), model.size(), options_);
    options_ = {};
    return session;
  };
  const auto result_of = [](Ort::Session session) { return elements_of(run(session, tensor({1, 1, 1}, {1, 3}))); };
  EXPECT_THAT(result_of(weights_of(true)), ElementsAre(1, 2, 3));
  options_.AddConfigEntry("session.model_external_initializers_file_folder_path", "data");
  EXPECT_THAT(result_of(weights_of(false)), ElementsAre(1, 2, 3));

  std::vector<float> other{4, 5, 6};
  options_.AddExternalInitializersFromFilesInMemory({ORT_TSTR("weights")}, {reinterpret_cast<char*>(other.data())},
                                                    {12});
  Ort::Session from_memory = weights_of(false);
  other = {7, 8, 9};
  std::vector<Ort::Value> tensors;
  tensors.push_back(borrowed(other, {3}));
  options_.AddExternalInitializers({"w"}, tensors);
  Ort::Session from_tensor = weights_of(false);
  std::ranges::fill(other, 5.0F);
  EXPECT_THAT(result_of(std::move(from_memory)), ElementsAre(4, 5, 6));
  EXPECT_THAT(result_of(std::move(from_tensor)), ElementsAre(7, 8, 9));

  options_.AddInitializer("w", tensors[0]).AddInitializer("of another model", tensors[0]);
  EXPECT_CODE(options_.AddInitializer("w", tensors[0]), ORT_INVALID_ARGUMENT);
  EXPECT_THAT(result_of(weights_of(true)), ElementsAre(5, 5, 5));
  options_.AddExternalInitializers({"v"}, tensors);
  EXPECT_THAT(error_of([&] { weights_of(true); }).what(), testing::ContainsRegex("nitializer.*v"));
}

TEST_F(Sessions, ASavedModelGivesTheSameResults) {
  options_.SetOptimizedModelFilePath(ORT_TSTR("saved.onnx"));
  open("scale.onnx");
  options_ = {};
  Ort::Session session = open("saved.onnx");
  EXPECT_THAT(elements_of(run(session, tensor({1, 1, 1}, {1, 3}))), ElementsAre(1, 2, 3));
  std::filesystem::remove("saved.onnx");
}

TEST_F(Sessions, ModelsInTheOrtFormatGiveTheSameResults) {
  std::vector<float> pixels(128);
  for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<float>(i * i % 17) / 16;
  Ort::Session plain = open("varied.onnx");
  const std::vector<float> expected = elements_of(run(plain, borrowed(pixels, {2, 1, 8, 8})));
  const std::string bytes = bytes_of("varied.ort");
  std::array sessions{open("varied.ort"), Ort::Session(environment_, bytes.data(), bytes.size(), options_)};
  for (Ort::Session& session : sessions) {
    EXPECT_THAT(elements_of(run(session, borrowed(pixels, {2, 1, 8, 8}))),
                testing::Pointwise(testing::FloatNear(1e-5F), expected));
    EXPECT_THAT(session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape(), ElementsAre(-1, 1, 8, 8));
  }
  EXPECT_STREQ(open("scale.ort").GetModelMetadata().LookupCustomMetadataMapAllocated("rate", allocator_).get(),
               "22050");
}

TEST_F(TenonSessions, ADamagedModelInTheOrtFormatIsAnErrorAtWorst) {
  const std::string whole = bytes_of("scale.ort");
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 500; ++round) {
    std::string bytes = whole.substr(0, round % 10 == 0 ? 9 + random() % (whole.size() - 9) : whole.size());
    for (int i = 0; i < 3; ++i) bytes[8 + random() % (bytes.size() - 8)] = static_cast<char>(random());
    refused += error_of([&] { Ort::Session(environment_, bytes.data(), bytes.size(), options_); }).GetOrtErrorCode() ==
               ORT_INVALID_PROTOBUF;
  }
  EXPECT_GT(refused, 100);
}

TEST_F(TenonSessions, WhatIsNotThereIsRefusedByName) {
  const auto refusal = [](const auto& body) {
    const Ort::Exception error = error_of(body);
    return error.GetOrtErrorCode() == ORT_NOT_IMPLEMENTED ? std::string(error.what()) : "";
  };
  EXPECT_THAT(refusal([&] { options_.RegisterCustomOpsLibrary(ORT_TSTR("ops")); }),
              HasSubstr("RegisterCustomOpsLibrary_V2"));
  EXPECT_THAT(refusal([&] { Ort::LoraAdapter::CreateLoraAdapterFromArray("", 0, nullptr); }), HasSubstr("Lora"));
  EXPECT_THAT(refusal([&] { Ort::ModelCompilationOptions(environment_, options_); }), HasSubstr("Compilation"));
  EXPECT_THAT(refusal([&] { Ort::Graph(); }), HasSubstr("CreateGraph"));
  EXPECT_EQ(api().GetTrainingApi(ORT_API_VERSION), nullptr);
  options_.SetOptimizedModelFilePath(ORT_TSTR("elsewhere.onnx"));
  EXPECT_THAT(refusal([&] { open("data/external.onnx"); }), HasSubstr("external data"));
  options_.SetOptimizedModelFilePath(ORT_TSTR("saved.ort"));
  EXPECT_THAT(refusal([&] { open("scale.onnx"); }), HasSubstr("ORT format"));
  EXPECT_FALSE(std::filesystem::exists("elsewhere.onnx") || std::filesystem::exists("saved.ort"));
  options_ = {};
  options_.AddConfigEntry("ep.context_enable", "1");
  EXPECT_THAT(refusal([&] { open("scale.onnx"); }), HasSubstr("ep.context_enable"));
}

TEST_F(TenonSessions, ARequestForAGpuIsAHint) {
  options_.AppendExecutionProvider_CUDA({}).AppendExecutionProvider_CUDA_V2(*Ort::CUDAProviderOptions());
  options_.AppendExecutionProvider("WebGPU", {{"powerPreference", "low-power"}});
  EXPECT_EQ(code_of(OrtSessionOptionsAppendExecutionProvider_CUDA(options_, 0)), ORT_OK);
  Ort::Session session = open("scale.onnx");
  std::vector<float> x{1, 1, 1};
  EXPECT_THAT(elements_of(run(session, borrowed(x, {1, 3}))), ElementsAre(1, 2, 3));
  const Ort::MemoryInfo card("Cuda", OrtDeviceAllocator, 0, OrtMemTypeDefault);
  const Ort::Value on_card = Ort::Value::CreateTensor(card, x.data(), 3, Shape{1, 3}.data(), 2);
  EXPECT_THAT(error_of([&] { run(session, on_card); }).what(), HasSubstr("host memory, and not in \"Cuda\""));
}

TEST(TenonTable, ServesAnyVersionAndHasNoNullSlot) {
  EXPECT_EQ(OrtGetApiBase()->GetApi(0), nullptr);
  for (const uint32_t version : {1U, 24U, 31U, 200U}) EXPECT_EQ(OrtGetApiBase()->GetApi(version), &api());
  using Slot = OrtStatus*(ORT_API_CALL*)();
  const auto slots_of = [](const auto* table) {
    return std::span(reinterpret_cast<const Slot*>(table), sizeof(*table) / sizeof(Slot) + 200);
  };
  for (const auto slots : {slots_of(&api()), slots_of(api().GetCompileApi()), slots_of(api().GetModelEditorApi()),
                           slots_of(api().GetEpApi()), slots_of(api().GetInteropApi())}) {
    EXPECT_EQ(std::ranges::count(slots, nullptr), 0);
    EXPECT_EQ(code_of(slots.back()()), ORT_NOT_IMPLEMENTED);
  }
}

TEST(TenonTable, ANullArgumentIsNamed) {
  size_t count = 0;
  EXPECT_EQ(Ort::Status(api().SessionGetInputCount(nullptr, &count)).GetErrorMessage(),
            "argument 1 of SessionGetInputCount is NULL");
  EXPECT_EQ(code_of(api().CreateSessionOptions(nullptr)), ORT_INVALID_ARGUMENT);
  EXPECT_EQ(code_of(api().AddSessionConfigEntry(Ort::SessionOptions(), nullptr, "")), ORT_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace tenon::test
