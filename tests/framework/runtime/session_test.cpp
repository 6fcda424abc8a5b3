#include <cmath>
#include <thread>

#include "support/hosts.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

using core::Session;
using core::Tensor;

std::shared_ptr<core::Host> with_fake(const std::string& yaml = "") {
  core::HostSetup setup = cpu_setup(yaml);
  setup.linked_plugins = {{"fake", fake_plugin()}};
  return std::make_shared<core::Host>(setup);
}

std::shared_ptr<const core::Model> chain(const std::vector<std::string>& ops) {
  OnnxBuilder b;
  auto value = b.input("x", {-1});
  for (const std::string& op : ops) value = b.op(op, {value});
  return load_model(b.finish({value}));
}

std::vector<float> run(Session& session, const std::vector<float>& x) {
  const Tensor input = Tensor::copy_of(TENON_F32, core::Dims{std::ssize(x)}, x.data());
  std::array<Tensor, 1> y;
  session.run(std::array{&input}, y);
  const auto* elements = reinterpret_cast<const float*>(y[0].data);
  return {elements, elements + y[0].bytes() / sizeof(float)};
}

TEST(Routing, EachNodeGoesToTheBestDeviceThatAcceptsIt) {
  Session session(with_fake(), chain({"Neg", "Relu", "Neg"}), {});
  EXPECT_THAT(places(session.routing()), ElementsAre("Neg@fake", "Relu@cpu", "Neg@fake"));
  EXPECT_EQ(session.routing().placements[1].reason, "fake:gpu: not faked");
  EXPECT_THAT(run(session, {-2, 3}), ElementsAre(-2, 0));
}

TEST(Routing, ADeviceThatIsNotNeededIsNeverAsked) {
  const Session session(with_fake(), chain({"Neg"}), {.backend = {"cpu"}});
  EXPECT_THAT(places(session.routing()), ElementsAre("Neg@cpu"));
  EXPECT_EQ(fake_counts().questions, 0);
}

TEST(Routing, TheFirstRouteThatNamesAnOpWins) {
  const auto host = with_fake("routes: [{ops: [exp], backend: 'cpu:0'}, {ops: [Exp, Neg, Abs], backend: fake}]");
  EXPECT_THAT(places(Session(host, chain({"Neg", "Exp", "Abs"}), {}).routing()),
              ElementsAre("Neg@fake", "Exp@cpu", "Abs@cpu"));
}

TEST(Routing, RulesDisableOpsAndDenyDevicesEvenWhenOneIsAskedFor) {
  const std::string rule = "rules: [{id: r, when: {backend: fake}, reason: Broken., then: ";
  EXPECT_THAT(places(Session(with_fake(rule + "{disable_ops: [exp]}}]"), chain({"Neg", "Exp"}), {}).routing()),
              ElementsAre("Neg@fake", "Exp@cpu"));
  EXPECT_THAT(error_of([&] {
                Session(with_fake(rule + "{deny: true}}]"), chain({"Neg"}), {{"fake"}, true});
              }),
              HasSubstr("denied by rule r: Broken."));
}

TEST(Routing, StrictNamesEveryOpThatWouldFallBack) {
  EXPECT_THAT(error_of([] {
                Session(with_fake(), chain({"Abs", "Neg", "Relu", "Abs"}), {.strict = true});
              }),
              testing::AllOf(HasSubstr("Abs (2 nodes): fake:gpu: not faked"), HasSubstr("Relu (node \"v2\"): fake")));
}

TEST(Routing, StrictDoesNotCountFoldedConstants) {
  OnnxBuilder b;
  const auto y = b.op("Neg", {b.input("x", {-1})});
  const auto model = load_model(b.finish({y, b.op("Tanh", {b.floats({1, 1}, {1})})}));
  EXPECT_THAT(places(Session(with_fake(), model, {.strict = true}).routing()), ElementsAre("Neg@fake"));
}

TEST(Routing, AMissingBackendIsExplained) {
  const auto error = [](const char* name, const std::string& yaml) {
    return error_of([&] { Session(with_fake(yaml), chain({"Neg"}), {core::DeviceSelector::parse(name), true}); });
  };
  EXPECT_THAT(error("fkae", ""), HasSubstr("did you mean \"fake\"?"));
  EXPECT_THAT(error("fake:npu", ""), HasSubstr("fake has no device \"npu\""));
  EXPECT_THAT(error("fake", "backends: {fake: {enabled: false}}"), HasSubstr("backends.fake.enabled is false"));
}

// The fake has Softmax's Exp, and none of its other parts.
TEST(Routing, ACompositeIsOnlyLoweredForADeviceThatTakesAllOfIt) {
  EXPECT_THAT(places(Session(with_fake(), chain({"Softmax"}), {}).routing()), ElementsAre("Softmax@cpu"));
  EXPECT_EQ(fake_counts().prepares, 0);
}

TEST(Routing, ASmallPluginRunsAWholePartition) {
  core::HostSetup setup = cpu_setup("min_offload_flops: 0");
  setup.plugin_folders.push_back(build_path("tests/example"));
  Session session(std::make_shared<core::Host>(setup), chain({"Neg", "Relu", "Neg", "Abs"}), {});
  EXPECT_THAT(places(session.routing()), ElementsAre("Neg@example", "Relu@example", "Neg@example", "Abs@cpu"));
  EXPECT_THAT(run(session, {-2, 3}), ElementsAre(2, 0));
  EXPECT_THAT(run(session, {}), IsEmpty());
  EXPECT_EQ(run(session, std::vector<float>(1000, -1)), std::vector<float>(1000, 1));
}

TEST(Session, MovesToTheNextDeviceAtWhicheverStepOneFails) {
  for (const std::string step : {"prepare", "bind", "run"}) {
    Session session(with_fake("backends: {fake: {options: {fail: " + step + "}}}"), chain({"Neg", "Relu", "Neg"}), {});
    EXPECT_THAT(run(session, {-2, 3}), ElementsAre(-2, 0));
    EXPECT_THAT(places(session.routing()), ElementsAre("Neg@cpu", "Relu@cpu", "Neg@cpu"));
    EXPECT_THAT(session.routing().placements[0].reason, HasSubstr("fake:gpu: the fake"));
  }
}

TEST(Session, KeepsItsPlanWhenNoOtherDeviceMayTakeOver) {
  Session session(with_fake("backends: {fake: {options: {fail: large}}}"), chain({"Neg"}), {.strict = true});
  EXPECT_EQ(error_of([&] { run(session, {1, 2, 3, 4, 5}); }), "fake:gpu: the fake is full");
  EXPECT_THAT(run(session, {1}), ElementsAre(-1));
}

TEST(Session, BindsOnlyWhenAShapeChanges) {
  Session session(with_fake(), chain({"Neg"}), {});
  for (const size_t size : {2, 2, 2, 3, 3, 2})
    EXPECT_EQ(run(session, std::vector<float>(size, 1)), std::vector<float>(size, -1));
  EXPECT_EQ(fake_counts().binds, 3);
  EXPECT_EQ(fake_counts().prepares, 1);
  EXPECT_EQ(fake_counts().executions, 1);
}

TEST(Session, AValueStaysInADevicesMemoryBetweenItsPartitions) {
  OnnxBuilder b;
  const auto x = b.input("x", {-1});
  const auto kept = b.op("Neg", {x});
  const auto sizes = b.op("Cast", {b.op("Abs", {b.op("Neg", {x})})}, {{"to", {TENON_I64}}});
  Session session(with_fake(), load_model(b.finish({b.op("Reshape", {kept, sizes})})), {});
  EXPECT_THAT(run(session, {1, -2}), ElementsAre(-1, 2));
  EXPECT_THAT(run(session, {2, 1}), ElementsAre(-2, -1));
  EXPECT_EQ(fake_counts().buffers, 1);
}

TEST(Session, ThreadsShareABoundedNumberOfExecutions) {
  Session session(with_fake("threads: 2"), chain({"Neg", "Abs"}), {.max_concurrent_runs = 2});
  std::vector<std::jthread> threads;
  for (size_t i = 1; i <= 8; ++i) {
    threads.emplace_back([&session, x = std::vector<float>(i * 10000, static_cast<float>(i))] {
      for (int round = 0; round < 10; ++round) EXPECT_TRUE(run(session, x) == x);
    });
  }
  threads.clear();
  EXPECT_LE(fake_counts().executions, 2);
}

}  // namespace
}  // namespace tenon::test
