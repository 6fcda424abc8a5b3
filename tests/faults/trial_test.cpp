// How a device earns a model: checked, timed and remembered.
#include <cmath>

#include "faults/gpu_rig.hpp"
#include "faults/rig.hpp"

namespace tenon::test {
namespace {

using testing::AllOf;
using testing::Not;
using Layer = std::function<Tensor(const Scope&, const Tensor&)>;

Tensor root(const Scope& op, const Tensor& x) { return op("Sqrt", {op("Abs", {x})}); }

// A product, and then `layer`.
Model model_of(const Layer& layer = root, uint32_t seed = 0, int64_t rows = TENON_UNKNOWN) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {rows, kWidth});
  return op.build({{"y", layer(op, op("MatMul", {x, noise({kWidth, kWidth}, seed)}))}});
}

class Trials : public testing::Test, public GpuRig {
 protected:
  testing::AssertionResult is_right(const Session& session, const Tensor& x) const {
    const Outputs expected = Session(cpu_, session.model()).run({{"x", x}});
    return testing::AssertionResult(agree(session.run({{"x", x}}), expected));
  }

  // Runs it once, and gives where it stands after the trials that this has started.
  std::string settled(const Session& session, int64_t rows = 100) const {
    EXPECT_TRUE(is_right(session, noise({rows, kWidth}, 1)));
    session.settle();
    return backends_of(session);
  }

  Host cpu_{cpu_config()};
};

TEST_F(Trials, TheReferenceAnswersUntilTheDeviceHasAgreed) {
  const Host own = host();
  const Session session(own, model_of());
  EXPECT_EQ(backends_of(session), "cpu");
  EXPECT_EQ(calls("prepare"), 0);
  EXPECT_EQ(settled(session), "gpu");
  EXPECT_THAT(events_of(own, TENON_EVENT_SESSION_MOVED), ElementsAre(HasSubstr("now runs on gpu:0")));
  EXPECT_EQ(own.memory_use("cpu").bytes, 0);
  plant("");
  EXPECT_TRUE(is_right(session, noise({200, kWidth}, 2)));
  EXPECT_EQ(calls("run") + calls("prepare"), 1);
}

TEST_F(Trials, AWrongDeviceIsLeftWithTheStepThatGaveItAway) {
  for (const std::string mode : {"scale", "drop", "nan", "spikes", "reject"}) {
    const Host own = host();
    plant(mode + " Sqrt");
    const Session session(own, model_of());
    EXPECT_EQ(settled(session), "cpu") << mode;
    EXPECT_EQ(settled(session, 1000), "cpu");
    EXPECT_THAT(events_of(own, TENON_EVENT_RESULT_REJECTED),
                ElementsAre(AllOf(HasSubstr("gpu:0 disagrees with cpu:0 at"), HasSubstr("Sqrt"))));
    EXPECT_EQ(own.memory_use("gpu").bytes, 0);
  }
}

TEST_F(Trials, ANamedDeviceIsCheckedBeforeItsResult) {
  const Host own = host();
  const Session sound(own, model_of(), {"gpu"});
  EXPECT_TRUE(is_right(sound, noise({1, kWidth}, 1)));
  EXPECT_EQ(backends_of(sound), "gpu");
  plant("scale Sqrt");
  EXPECT_EQ(settled(Session(own, model_of(root, 1), {"gpu"})), "cpu");
  // Also when the verdict is an old one, a strict session never hides it.
  for (const uint32_t seed : {1, 2}) {
    EXPECT_THAT(error_of([&] {
                  settled(Session(own, model_of(root, seed), {"gpu", true}));
                }),
                HasSubstr("gpu:0: it disagrees with cpu:0 at"));
  }
}

TEST_F(Trials, NeitherZerosNorASmallFirstShapeUseTheCheckUp) {
  for (const std::string backend : {"", "gpu"}) {
    const Host own = host();
    plant("drop Sqrt");
    const Session warmed(own, model_of(), {backend});
    EXPECT_TRUE(is_right(warmed, Tensor({100, kWidth}, std::vector<float>(100 * kWidth))));
    warmed.settle();
    EXPECT_EQ(settled(warmed), "cpu");

    plant("drop Sqrt 100000");
    const Session growing(own, model_of(root, 1), {backend});
    EXPECT_EQ(settled(growing), "gpu");
    EXPECT_EQ(settled(growing, 401), "cpu");
    EXPECT_EQ(settled(growing), "cpu");
  }
}

TEST_F(Trials, AResultThatDataHasMadeLargerIsCheckedAgain) {
  const Scope op = Scope::graph();
  const Tensor wide = op("Expand", {op.input("x", TENON_F32, {1, kWidth}), op.input("size", TENON_I64, {2})});
  const Session session(host(), op.build({{"y", root(op, wide)}}), {"gpu"});
  plant("drop Sqrt 100000");
  for (const int64_t rows : {2, 1000}) {
    const Inputs inputs{{"x", noise({1, kWidth}, 1)}, {"size", integers({rows, kWidth})}};
    EXPECT_TRUE(agree(session.run(inputs), Session(cpu_, session.model()).run(inputs)));
    EXPECT_EQ(backends_of(session), rows == 2 ? "gpu" : "cpu");
  }
}

Tensor lookup(const Scope& op, const Tensor& x) {
  return op("Gather", {noise({kWidth, 4}, 5), op("ArgMax", {x}, {{"axis", 1}})});
}

TEST_F(Trials, AnErrorThatBlamesTheDataIsConfirmedOnTheReference) {
  const Host own = host();
  const Session session(own, model_of(lookup));
  EXPECT_EQ(settled(session), "gpu");
  plant("spikes ArgMax");
  EXPECT_EQ(settled(session), "cpu");
  EXPECT_THAT(events_of(own, TENON_EVENT_RESULT_REJECTED), ElementsAre(HasSubstr("ArgMax")));

  plant("");
  const auto cast = [](const Scope& op, const Tensor& x) {
    return op("Gather", {noise({kWidth, 4}, 5), op("Cast", {x}, {{"to", int{TENON_I64}}})});
  };
  const Session honest(own, model_of(cast));
  EXPECT_EQ(settled(honest), "gpu");
  EXPECT_THAT(error_of([&] {
                honest.run({{"x", Tensor({100, kWidth}, std::vector<float>(100 * kWidth, 1000))}});
              }),
              HasSubstr("out of range"));
  EXPECT_EQ(backends_of(honest), "gpu");
}

TEST_F(Trials, RoundingThatAModelAmplifiesIsNoFault) {
  const Tensor large = floats({1e6});
  const std::vector<Layer> amplifiers{[&](const Scope& op, const Tensor& x) {
                                        return op("Sin", {op("Mul", {x, large})});
                                      },
                                      [&](const Scope& op, const Tensor& x) {
                                        return op("Cast", {op("Mul", {x, large})}, {{"to", int{TENON_I32}}});
                                      },
                                      [&](const Scope& op, const Tensor& x) {
                                        return op("NonZero", {op("Sub", {x, op("Neg", {op("Neg", {x})})})});
                                      }};
  for (const Layer& amplifier : amplifiers) {
    const Host own = host();
    plant("round any");
    const Session session(own, model_of(amplifier), {"gpu"});
    EXPECT_FALSE(is_right(session, noise({100, kWidth}, 1)));
    EXPECT_THAT(backends_of(session), HasSubstr("gpu"));
    EXPECT_THAT(events_of(own, TENON_EVENT_RESULT_REJECTED), IsEmpty());
  }
}

TEST_F(Trials, StepsThatAreOnlyWrongTogetherAreAFault) {
  for (const Layer& layer : {Layer(root), Layer(lookup)}) {
    const Host own = host();
    plant("fused MatMul");
    EXPECT_EQ(settled(Session(own, model_of(layer))), "cpu");
    EXPECT_THAT(events_of(own, TENON_EVENT_RESULT_REJECTED), Not(IsEmpty()));
  }
}

TEST_F(Trials, AWrongStepThatTheOutputsHideIsAFault) {
  const std::vector<Layer> hiding{[](const Scope& op, const Tensor& x) {
                                    return op("Greater", {root(op, x), floats({100})});
                                  },
                                  [](const Scope& op, const Tensor& x) {
                                    return op("Add", {x, op("Tanh", {op("Add", {root(op, x), floats({20})})})});
                                  },
                                  [](const Scope& op, const Tensor& x) {
                                    return op("Add", {x, op("Relu", {op("Sub", {root(op, x), floats({20})})})});
                                  }};
  for (const Layer& layer : hiding) {
    for (const std::string named : {"", "gpu"}) {
      const Host own = host();
      plant("drop Sqrt");
      EXPECT_EQ(settled(Session(own, model_of(layer), {named})), "cpu");
    }
  }
}

TEST_F(Trials, NansInfinitiesAndRandomNumbersAreHonestResults) {
  const std::vector<Layer> layers{[](const Scope& op, const Tensor& x) { return op("Log", {op("Floor", {x})}); },
                                  [](const Scope& op, const Tensor& x) {
                                    return op("Add", {x, op("RandomNormalLike", {x})});
                                  },
                                  [](const Scope& op, const Tensor& x) {
                                    return op("Less", {x, op("RandomUniformLike", {x})});
                                  }};
  for (const Layer& layer : layers) {
    const Session session(host(), model_of(layer));
    session.run({{"x", noise({100, kWidth}, 1)}});
    session.settle();
    EXPECT_EQ(backends_of(session), "gpu");
  }
}

TEST_F(Trials, EachBranchIsEarnedWhenItIsFirstTaken) {
  const Scope op = Scope::graph();
  const Tensor x = op.input("x", TENON_F32, {100, kWidth});
  const auto branch = [&](const std::string& last) {
    const Scope body = op.body();
    return body.build({{"", body(last, {body("MatMul", {x, noise({kWidth, kWidth}, 0)})})}});
  };
  const Tensor y =
      op("If", {op.input("which", TENON_BOOL, {})}, {{"then_branch", branch("Tanh")}, {"else_branch", branch("Sin")}});
  const Host own = host();
  plant("scale Sin");
  const Session session(own, op.build({{"y", y}}));
  for (const bool which : {true, true, false, false}) {
    const Tensor flag(TENON_BOOL, {});
    flag.elements<bool>()[0] = which;
    const Inputs inputs{{"x", noise({100, kWidth}, 1)}, {"which", flag}};
    EXPECT_TRUE(agree(session.run(inputs), Session(cpu_, session.model()).run(inputs)));
    session.settle();
    if (which) EXPECT_EQ(calls("fault"), 0);
  }
  EXPECT_THAT(events_of(own, TENON_EVENT_RESULT_REJECTED), ElementsAre(HasSubstr("Sin")));
  EXPECT_THAT(backends_of(session), AllOf(HasSubstr("cpu"), HasSubstr("gpu")));
}

TEST_F(Trials, EagerOpsEarnTheirPlaceOnceForAllShapesOfAClass) {
  const Host own = host();
  const Scope op = Scope::eager(own, {"gpu"});
  plant("scale Sqrt");
  EXPECT_THAT(values_of(op("Sqrt", {floats({4, 9, 16})})), ElementsAre(2, 3, 4));
  EXPECT_THAT(values_of(op("Neg", {floats({1, 2, 3})})), ElementsAre(-1, -2, -3));
  plant("");
  EXPECT_THAT(values_of(op("Neg", {floats({5, 6})})), ElementsAre(-5, -6));
  EXPECT_EQ(calls("run"), 1);
}

TEST_F(Trials, GrowingInputsAreCheckedOnceForEachPowerOfFour) {
  const Session session(host(), model_of(), {"gpu"});
  for (int64_t rows = 1; rows <= 100; ++rows) session.run({{"x", noise({rows, kWidth}, 1)}});
  // The last class has work on both sides of min_offload_flops.
  constexpr int kTrials = 5 + 1;
  constexpr int kSteps = 3;
  EXPECT_EQ(calls("run"), 100 + kTrials * (1 + kSteps));
  EXPECT_EQ(calls("prepare"), 1 + kTrials * kSteps);
}

// There is no room for both devices' weights. The reference can't win on time then, since it may not fit at all.
TEST_F(Trials, WhereTheReferenceHasNoRoomItChecksInPieces) {
  const auto deep = [](const Scope& op, Tensor x) {
    for (uint32_t i = 0; i < 23; ++i) x = op("MatMul", {op("Mul", {x, floats({0.1F})}), noise({kWidth, kWidth}, i)});
    return root(op, x);
  };
  for (const std::string orders : {"", "scale Sqrt"}) {
    const Host own = host("memory_budget_mb: 9", Platform());
    plant(orders);
    const Session session(own, model_of(deep));
    EXPECT_TRUE(is_right(session, noise({8, kWidth}, 1)));
    EXPECT_EQ(backends_of(session), orders.empty() ? "gpu" : "cpu");
    if (orders.empty()) EXPECT_LT(own.memory_use("cpu").peak_bytes, 6 << 20);
  }
}

// 20 MB of weights, of which the reference has one layer's at a time.
TEST_F(Trials, AnUntimedTrialOfALargeModelKeepsNoSecondCopyOfItsWeights) {
  const auto deep = [](const Scope& op, Tensor x) {
    for (uint32_t i = 0; i < 80; ++i) x = op("MatMul", {op("Mul", {x, floats({0.108F})}), noise({kWidth, kWidth}, i)});
    return root(op, x);
  };
  const Model model = model_of(deep);
  for (const std::string orders : {"", "scale Sqrt"}) {
    const Host own = host();
    plant(orders);
    const Session session(own, model, {"gpu"});
    EXPECT_TRUE(is_right(session, noise({8, kWidth}, 1)));
    EXPECT_EQ(backends_of(session), orders.empty() ? "gpu" : "cpu");
    if (orders.empty()) EXPECT_LT(own.memory_use("cpu").peak_bytes, 2 << 20);
  }
}

// 56 GFLOP are over two seconds' worth for one thread. The steps are all alike, and too large as they are.
TEST_F(Trials, WhereTheReferenceWouldTakeLongItChecksEachDistinctStepCutToFit) {
  constexpr int64_t kSide = 1024;
  const Scope op = Scope::graph();
  Tensor y = op.input("x", TENON_F32, {2 * kSide, kSide});
  const Tensor weights = Scope::eager(cpu_)("Mul", {noise({kSide, kSide}, 0), floats({0.054F})});
  for (int i = 0; i < 13; ++i) y = op("MatMul", {y, weights});
  const Host own = host("threads: 1");
  plant("drop MatMul");
  const Session session(own, op.build({{"y", y}}), {"gpu", true});
  EXPECT_THAT(error_of([&] {
                session.run({{"x", noise({2 * kSide, kSide}, 1)}});
              }),
              HasSubstr("disagrees with cpu:0 at"));
  EXPECT_LT(own.memory_use("cpu").peak_bytes, 12 << 20);
}

TEST_F(Trials, ASlowDeviceLosesTheModelAtThatSize) {
  const Host own = host(remembering(), Platform());
  plant("slow Sqrt");
  const Session session(own, model_of());
  EXPECT_EQ(settled(session), "cpu");
  EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_OUTPACED), ElementsAre(HasSubstr("gpu:0 is passed over: it takes")));
  EXPECT_THAT(session.nodes()[0].reason, testing::MatchesRegex("gpu:0: it takes .* ms, and cpu:0 takes .* ms"));
  EXPECT_EQ(own.memory_use("gpu").bytes, 0);

  const Host later = host(remembering(), Platform());
  EXPECT_THAT(preview_nodes(later, model_of()).explain(), AllOf(HasSubstr("\"slower\""), HasSubstr("reference_ms")));
  EXPECT_EQ(settled(Session(later, model_of())), "cpu");
  EXPECT_EQ(calls("prepare"), 0);
  EXPECT_EQ(settled(Session(host(remembering()), model_of()), 1000), "gpu");
}

TEST_F(Trials, WhatTheUserAsksForIsObeyedWhateverTheSpeed) {
  for (const std::string yaml : {"backends: {gpu: {priority: 30}}", "backends: {cpu: {priority: 5}}",
                                 "policy: priority", "routes: [{ops: [MatMul, Abs, Sqrt], backend: gpu}]",
                                 "rules: [{id: a, when: {backend: gpu}, then: {adjust: 1}}]", ""}) {
    const Host own = host(yaml, Platform());
    plant("slow Sqrt");
    EXPECT_EQ(settled(Session(own, model_of(), {yaml.empty() ? "gpu" : ""})), "gpu") << yaml;
    plant("scale Sqrt");
    EXPECT_THAT(settled(Session(own, model_of(root, 1), {yaml.empty() ? "gpu" : ""})), "cpu") << yaml;
  }
}

TEST_F(Trials, TheNextDeviceTakesOverFromOneThatIsSlowerOrWrong) {
  add_plugin("other");
  const Host wrong = host();
  plant("scale Sqrt");
  EXPECT_EQ(settled(Session(wrong, model_of())), "other");
  plant("scale Sqrt", "other");
  EXPECT_EQ(settled(Session(wrong, model_of(root, 1))), "cpu");

  // Between two looks at this clock a run takes 200 on the reference, 100 on the second device, and `cost` on the
  // first.
  for (const auto& [cost, winner] : {std::pair(120, "gpu"), {130, "other"}}) {
    plant("", "other");
    std::mutex mutex;
    int64_t time = 0;
    std::array<size_t, 2> runs{};
    const auto now = [&, cost = cost] {
      const std::lock_guard lock(mutex);
      const std::array before = std::exchange(runs, {calls("run"), calls("run", "other")});
      return time += runs[0] != before[0] ? cost : runs[1] != before[1] ? 100 : 200;
    };
    EXPECT_EQ(settled(Session(host("", Platform({.now = now})), model_of())), winner);
  }
}

TEST_F(Trials, AWarmStartHoldsNoTrialAndPacksNothingForTheReference) {
  for (const int64_t rows : {int64_t{100}, int64_t{TENON_UNKNOWN}}) {
    EXPECT_EQ(settled(Session(host(remembering()), model_of(root, 0, rows))), "gpu");
    const Host warm = host(remembering());
    const Session session(warm, model_of(root, 0, rows));
    EXPECT_EQ(backends_of(session), "gpu");
    EXPECT_EQ(settled(session), "gpu");
    EXPECT_EQ(calls("run"), 1);
    EXPECT_EQ(warm.memory_use("cpu").peak_bytes, 0);
  }
  EXPECT_EQ(backends_of(Session(host(remembering()), model_of(root, 1))), "cpu");
  const std::string masked = "rules: [{id: a, when: {backend: gpu}, then: {disable_ops: Exp}}]";
  EXPECT_EQ(backends_of(Session(host(remembering() + masked), model_of())), "cpu");
}

TEST_F(Trials, AFaultIsRememberedUnlessNothingIsToBeChecked) {
  const Host first = host(remembering());
  plant("scale Sqrt");
  EXPECT_EQ(settled(Session(first, model_of())), "cpu");
  EXPECT_EQ(settled(Session(host(remembering()), model_of())), "cpu");
  EXPECT_EQ(calls("prepare"), 0);
  EXPECT_EQ(settled(Session(host(remembering() + "verify: none"), model_of(), {"gpu"})), "gpu");
}

// The ceiling is days away, so ending at all shows that the usual time was the limit.
TEST_F(Trials, AHangIsALossSoonAndNoRunWaitsForItAgain) {
  const Host own = host("{run_timeout_ms: 1000000000, retry_after_ms: 0}");
  const Session session(own, model_of());
  EXPECT_EQ(settled(session), "gpu");
  plant("hang Sqrt");
  EXPECT_TRUE(is_right(session, noise({100, kWidth}, 2)));
  EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST), ElementsAre(HasSubstr("timed out")));
  EXPECT_TRUE(soon([&] { return is_right(session, noise({100, kWidth}, 3)) && calls("fault") == 2; }));
  EXPECT_TRUE(is_right(session, noise({100, kWidth}, 4)));
  EXPECT_EQ(backends_of(session), "cpu");
}

TEST_F(Trials, ARealtimeSessionIsCheckedOnNoiseWhenItIsWarmedUp) {
  for (const std::string orders : {"", "drop Sqrt"}) {
    const Host own = host("backends: {gpu: {isolation: none}}");
    plant(orders);
    const Session session(own, model_of(), {.backend = "gpu", .realtime = true});
    session.run({{"x", Tensor({4, kWidth}, std::vector<float>(4 * kWidth))}});
    EXPECT_EQ(backends_of(session), orders.empty() ? "gpu" : "cpu");
    plant(orders);
    EXPECT_TRUE(is_right(session, noise({4, kWidth}, 1)));
    EXPECT_EQ(calls("run"), orders.empty() ? 1 : 0);
  }
}

TEST_F(Trials, WithNoReferenceTheFirstDeviceServesAtOnce) {
  const Session session(host("backends: {cpu: {enabled: no}}"), model_of());
  EXPECT_EQ(settled(session), "gpu");
  EXPECT_EQ(calls("run"), 1);
}

TEST_F(Trials, TheReferenceIsTheDeviceThatSaysSo) {
  const Host own = host("backends: {gpu: {isolation: none}}");
  plant("scale Sqrt");
  EXPECT_EQ(settled(Session(own, model_of())), "cpu");
}

TEST_F(Trials, ThreadsRunOnWhileTrialsComeAndGo) {
  const Host own = host();
  plant("drop Sqrt 200000");
  const Session session(own, model_of(), {.max_concurrent_runs = 2});
  std::vector<std::jthread> threads;
  for (const int64_t rows : {10, 100, 300, 1100}) {
    threads.emplace_back([&, rows] {
      for (uint32_t seed = 0; seed < 10; ++seed) EXPECT_TRUE(is_right(session, noise({rows, kWidth}, seed)));
    });
  }
}

}  // namespace
}  // namespace tenon::test
