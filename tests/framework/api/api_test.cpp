#include <thread>

#include "support/checks.hpp"
#include "support/onnx_builder.hpp"
#include "tenon/tenon.hpp"

namespace tenon::test {
namespace {

Model model_of(const std::string& bytes) { return Model(std::as_bytes(std::span(bytes))); }

Model difference() {
  OnnxBuilder b;
  const auto left = b.input("left", {-1, 2});
  return model_of(b.finish({b.op("Sub", {left, b.input("right", {-1, 2})})}));
}

Tensor rows(std::vector<float> elements) {
  const std::vector<int64_t> dims{std::ssize(elements) / 2, 2};
  return {dims, std::move(elements)};
}

TEST(Api, ASessionOutlivesItsHostAndModel) {
  const Session session = Session(Host(), difference());
  const Tensor y = session.run({{"left", rows({5, 7})}, {"right", rows({1, 2})}})[0];
  EXPECT_THAT(y.dims(), ElementsAre(1, 2));
  EXPECT_THAT(y.elements<float>(), ElementsAre(4, 5));
  EXPECT_EQ(error_of([&] { y.elements<int64_t>(); }), "the tensor holds f32, not i64");
}

TEST(Api, AModelTellsItsPorts) {
  const Model model = difference();
  ASSERT_EQ(model.inputs().size(), 2U);
  const tenon_port port = model.inputs()[1];
  EXPECT_STREQ(port.name, "right");
  EXPECT_THAT(std::span(port.shape.dims, 2), ElementsAre(TENON_UNKNOWN, 2));
  EXPECT_STREQ(port.dim_names[0], "n");
  EXPECT_EQ(model.outputs()[0].dtype, TENON_F32);
}

TEST(Api, ABadInputIsNamed) {
  const Session session(Host(), difference());
  const Tensor x = rows({1, 2, 3, 4});
  const auto error = [&](const Inputs& inputs) { return error_of([&] { session.run(inputs); }); };
  EXPECT_EQ(error({{"left", x}}), "missing input \"right\" (f32[n,2])");
  EXPECT_EQ(error({{"left", x}, {"rihgt", x}}), R"(the model has no input "rihgt"; did you mean "right"?)");
  EXPECT_EQ(error({{"left", x}, {"right", Tensor(TENON_U8, {2, 3})}}),
            "input \"right\": expected f32[n,2], got u8[2,3]");
  EXPECT_EQ(error({{"left", x}, {"right", Tensor()}}), "input \"right\" is NULL");
  EXPECT_THAT(error({{"left", x}, {"right", Tensor(TENON_F32, {3, 2})}}),
              HasSubstr(R"(n is 2 in input "left", but 3 in input "right")"));
  EXPECT_EQ(error({{"left", x}, {"right", x}}), "no error");
}

TEST(Api, AnOutputMayBeTheCallers) {
  const Session session(Host(), difference());
  const Inputs inputs{{"left", rows({5, 7})}, {"right", rows({1, 2})}};
  const Tensor mine = rows({0, 0});
  const auto run_into = [&](const Tensor& tensor) {
    std::array<Tensor, 1> outputs{tensor};
    return error_of([&] { session.run_into(inputs, outputs); });
  };
  EXPECT_THAT(run_into(rows({0, 0, 0, 0})),
              HasSubstr("the result is f32[1,2], but the tensor given for it is f32[2,2]"));
  const Tensor half = Tensor::borrow({1, 1}, inputs.at("left").elements<float>().last(1));
  EXPECT_THAT(run_into(half), HasSubstr("shares a part of its memory with input \"left\""));
  EXPECT_EQ(run_into(mine), "no error");
  EXPECT_THAT(mine.elements<float>(), ElementsAre(4, 5));
  EXPECT_EQ(run_into(inputs.at("right")), "no error");
  EXPECT_THAT(inputs.at("right").elements<float>(), ElementsAre(4, 5));
}

TEST(Api, ABorrowedBufferIsReleasedOnceAndOnlyIfItWasTaken) {
  std::array<float, 3> data{};
  int releases = 0;
  const auto wrap = [&](int64_t count, void* address, tenon_tensor** out) {
    const auto release = [](void* context) { ++*static_cast<int*>(context); };
    return tenon_tensor_wrap(TENON_F32, {1, &count}, address, 8, release, &releases, out, nullptr);
  };
  tenon_tensor* tensor = nullptr;
  EXPECT_EQ(wrap(3, data.data(), &tensor), TENON_INVALID);
  EXPECT_EQ(wrap(-1, data.data(), &tensor), TENON_INVALID);
  EXPECT_EQ(wrap(2, reinterpret_cast<char*>(data.data()) + 1, &tensor), TENON_INVALID);
  ASSERT_EQ(wrap(2, data.data(), &tensor), TENON_OK);
  EXPECT_EQ(tenon_tensor_data(tensor), data.data());
  tenon_tensor_retain(tensor);
  tenon_tensor_release(tensor);
  EXPECT_EQ(releases, 0);
  tenon_tensor_release(tensor);
  EXPECT_EQ(releases, 1);
}

TEST(Api, NullsAreErrors) {
  tenon_session* session = nullptr;
  tenon_error* error = nullptr;
  EXPECT_EQ(tenon_session_create(Host().get(), nullptr, nullptr, &session, &error), TENON_INVALID);
  EXPECT_STREQ(tenon_error_message(error), "the model is NULL");
  tenon_error_release(error);
  EXPECT_EQ(tenon_host_create(nullptr, nullptr, nullptr), TENON_INVALID);
  EXPECT_EQ(tenon_session_run(nullptr, nullptr, 0, nullptr, 0, nullptr, nullptr), TENON_INVALID);
  EXPECT_EQ(tenon_config_set(Config().get(), nullptr, nullptr), TENON_INVALID);
  EXPECT_EQ(tenon_model_input(nullptr, 0), nullptr);
}

TEST(Api, AnOlderOptionsStructIsReadOnlyAsFarAsItGoes) {
  const tenon_session_options options{offsetof(tenon_session_options, backend), 0, "not read"};
  tenon_session* session = nullptr;
  EXPECT_EQ(tenon_session_create(Host().get(), difference().get(), &options, &session, nullptr), TENON_OK);
  tenon_session_release(session);
}

TEST(Api, ALayerThatFailsChangesNothing) {
  Config config;
  EXPECT_THAT(error_of([&] { config.add_text("backends: {cpu: {priority: 99}}\nroutes: 5"); }), HasSubstr("config:2:"));
  for (const tenon_device_report& device : Host(config).devices(0)) EXPECT_NE(device.priority, 99);
}

TEST(Api, TheEnvironmentIsOnlyReadWhenAskedFor) {
  set_variable("TENON_PLUGIN_PATH",
               std::filesystem::path(kIsWindows ? "C:\\nowhere;;" : "/nowhere::") += build_path("tests/example"));
  const TemporaryFolder folder;
  EXPECT_EQ(Host(Config().use_environment(folder.write("empty.yaml", ""))).devices(0).size(),
            Host().devices(0).size() + 1);
  set_variable("TENON_PLUGIN_PATH", "");
}

// Left alone, this run would take many minutes, and the test would time out.
TEST(Api, CancellingEndsARunInsideALongOp) {
  OnnxBuilder b;
  const auto x = b.input("x", {1, 1, -1, -1});
  const Session session(Host(Config().set("threads=2")),
                        model_of(b.finish({b.op("Conv", {x, b.input("w", {1, 1, -1, -1})})})), {.backend = "cpu"});
  const Cancel cancel;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cancel.request();
  });
  const Inputs large{{"x", Tensor(TENON_F32, {1, 1, 4000, 4000})}, {"w", Tensor(TENON_F32, {1, 1, 400, 400})}};
  EXPECT_THAT(error_of([&] { session.run(large, {cancel}); }), HasSubstr("cancelled"));
  const Tensor small({1, 1, 1, 1}, std::vector<float>{3});
  EXPECT_THAT(session.run({{"x", small}, {"w", small}})[0].elements<float>(), ElementsAre(9));
}

}  // namespace
}  // namespace tenon::test
