#include "support/apps.hpp"
#include "support/fake_backend.hpp"

namespace tenon::test {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

constexpr uint64_t kMb = 1 << 20;

TEST(Sharing, ATripThroughDlpackKeepsTheMemory) {
  const Tensor own(TENON_F32, {2, 3});
  EXPECT_EQ(Tensor::from_dlpack(own.to_dlpack()).bytes().data(), own.bytes().data());
}

TEST(Accounting, CountsLiveTensorsInEachPlace) {
  const Host host(cpu_config().add_backend("fake", *fake_plugin(), 50));
  Tensor here = Scope::eager(host)("Abs", {Tensor(TENON_F32, {100})});
  Tensor there = host.upload(Tensor(TENON_F32, {1000}));
  EXPECT_EQ(there.device(), "fake:gpu");
  EXPECT_EQ(host.memory_use("host").tensor_bytes, 400U);
  EXPECT_EQ(host.memory_use("fake:gpu").tensor_bytes, 4000U);
  EXPECT_EQ(host.memory_use().tensors, 2U);
  there.bytes();
  EXPECT_EQ(host.memory_use("host").tensor_bytes, 4400U);
  EXPECT_EQ(host.memory_use("fake").bytes, 0U);

  here = there = Tensor();
  EXPECT_EQ(host.memory_use().tensors, 0U);
  EXPECT_EQ(host.memory_use().bytes, 0U);
  EXPECT_EQ(host.memory_use("fake").peak_bytes, 4000U);
  host.reset_peaks();
  EXPECT_EQ(host.memory_use().peak_bytes, 0U);
  EXPECT_EQ(status_of([&] { host.memory_use("nowhere"); }), TENON_NOT_FOUND);
}

class Budget : public testing::TestWithParam<const char*> {
 protected:
  static Host host_with(int megabytes) {
    return Host(cpu_config()
                    .set(std::string("backends.cpu.isolation=") + GetParam())
                    .set("memory_budget_mb=" + std::to_string(megabytes)));
  }
};
INSTANTIATE_TEST_SUITE_P(Isolation, Budget, testing::Values("none", "process"));

TEST_P(Budget, WeightsCountUntilTheSessionIsGone) {
  const Host host = host_with(0);
  {
    const Session session(host, product_model(1024));
    EXPECT_THAT(host.memory_use("cpu").bytes, AllOf(Ge(4 * kMb), Le(9 * kMb)));
  }
  EXPECT_EQ(host.memory_use().bytes, 0U);
}

TEST_P(Budget, WeightsThatDoNotFitAreRefused) {
  const Host host = host_with(3);
  EXPECT_EQ(status_of([&] { Session(host, product_model(1024)); }), TENON_OVER_BUDGET);
  EXPECT_THAT(error_of([&] { Session(host, product_model(1024)); }), HasSubstr("memory_budget_mb"));
  EXPECT_EQ(host.memory_use().bytes, 0U);
  EXPECT_EQ(status_of([&] { Session(host, product_model(64)); }), TENON_OK);
}

TEST_P(Budget, ScratchThatDoesNotFitFailsOneRunOnly) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {TENON_UNKNOWN, 1});
  const Tensor square = op("Softmax", {op("MatMul", {x, op("Transpose", {x})})});
  const Host host = host_with(8);
  const Session session(host, op.build({{"y", op("ReduceMax", {square})}}));
  const auto run = [&](int64_t side) { return values_of(session.run({{"x", Tensor(TENON_F32, {side, 1})}})[0]); };
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(status_of([&] { run(2048); }), TENON_OVER_BUDGET);
    EXPECT_THAT(run(512), ElementsAre(1.0F / 512));
  }
  EXPECT_THAT(host.memory_use().peak_bytes, AllOf(Ge(kMb), Le(8 * kMb)));
  session.trim();
  EXPECT_LT(host.memory_use().bytes, kMb);
}

TEST_P(Budget, LiveResultsCount) {
  const Host host = host_with(8);
  const Scope op = Scope::eager(host);
  const Tensor x(TENON_U8, {kMb});
  std::vector<Tensor> results;
  const auto hoard = [&] {
    while (results.size() < 9) results.push_back(op("BitwiseNot", {x}));
  };
  EXPECT_EQ(status_of(hoard), TENON_OVER_BUDGET);
  EXPECT_GE(results.size(), 5U);
  results.clear();
  EXPECT_EQ(op("BitwiseNot", {x}).elements<uint8_t>().back(), 255);
}

TEST(Timings, EachOpHasAWallAndAKernelTime) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {256, 256});
  const Model model = op.build({{"y", op("Softmax", {op("MatMul", {x, x}, {}, {.name = "square"})})}});
  for (const char* isolation : {"none", "process"}) {
    const Session session(Host(cpu_config().set(std::string("backends.cpu.isolation=") + isolation)), model);
    const Profile profile;
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < 3; ++i) session.run({{"x", Tensor(TENON_F32, {256, 256})}}, {.profile = profile});
    double left = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    std::set<std::string> names;
    for (const tenon_timing& each : profile.timings()) {
      names.insert(std::string(each.name) + ' ' + each.op + ' ' + each.device);
      EXPECT_EQ(each.runs, 3U);
      EXPECT_GT(each.kernel_seconds, 0);
      EXPECT_GT(each.wall_seconds, each.kernel_seconds);
      left -= each.wall_seconds;
    }
    EXPECT_THAT(names, ElementsAre("Softmax Softmax cpu:0", "square MatMul cpu:0"));
    EXPECT_GT(left, 0);
  }
}

}  // namespace
}  // namespace tenon::test
