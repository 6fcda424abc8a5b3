// A session's state on a device that has memory of its own, through losses, rejections and cancellations.
#include "faults/rig.hpp"

namespace tenon::test {
namespace {

using States = Rig;

constexpr int64_t kSize = 16;

#if defined(__linux__) && !defined(TENON_PLAIN_POSIX)
constexpr bool kSharesBlocks = true;
#else
constexpr bool kSharesBlocks = false;
#endif

// Queries of zero weigh all keys alike, so each result is the mean of the values so far.
Model decoder(int64_t tokens = 1) {
  const Scope op = Scope::graph();
  const Tensor token = op.input("inputs_embeds", TENON_F32, {1, tokens, kSize});
  const Tensor mask = op.input("attention_mask", TENON_I64, {1, TENON_UNKNOWN});
  const auto whole = [&](const Tensor& number) { return op("Cast", {number}, {{"to", int64_t{TENON_I32}}}); };
  const std::vector<Tensor> inputs{op("Sub", {token, token}),
                                   token,
                                   token,
                                   op.input("past_key", TENON_F32, {1, 1, TENON_UNKNOWN, kSize}),
                                   op.input("past_value", TENON_F32, {1, 1, TENON_UNKNOWN, kSize}),
                                   whole(op("Sub", {op("ReduceSum", {mask, integers({1})}), integers({1})})),
                                   whole(op("Gather", {op("Shape", {mask}), integers({1})}))};
  const auto results =
      op.apply("com.microsoft.GroupQueryAttention", inputs, 3, {{"num_heads", 1}, {"kv_num_heads", 1}});
  return op.build({{"mean", results[0]}, {"present_key", results[1]}, {"present_value", results[2]}});
}

// Token n is n everywhere.
void step(const Session& session, const State& state, const std::optional<Cancel>& cancel = {}) {
  const auto length = static_cast<float>(state.length());
  const Outputs outputs = session.run({{"inputs_embeds", Tensor({1, 1, kSize}, std::vector(kSize, length))}},
                                      {.cancel = cancel, .state = state});
  EXPECT_NEAR(outputs.named("mean").elements<float>()[0], length / 2, 1e-4);
}

TEST_F(States, ANewTokenMovesNoCacheAndBindsNothing) {
  const Session session(host(), decoder(), {.backend = "bad", .strict = true});
  const State state = session.state();
  for (int i = 0; i < 3; ++i) step(session, state);
  plant("");
  for (int i = 0; i < 20; ++i) step(session, state);
  EXPECT_EQ(calls("run"), 20U);
  EXPECT_EQ(calls("bind") + calls("prepare") + calls("upload") + calls("download") + calls("create_buffer"), 0U);
  state.truncate(2);
  while (state.length() < 150) step(session, state);
}

TEST_F(States, ALossIsToldUntilTheStateIsReset) {
  for (const char* fault : {"crash run", "lost wait"}) {
    plant("");
    const Session session(host("", TENON_SCAN_RETEST), decoder());
    const State state = session.state();
    step(session, state);
    plant(fault);
    EXPECT_EQ(status_of([&] { step(session, state); }), TENON_DATA_LOST) << fault;
    plant("");
    EXPECT_EQ(status_of([&] { step(session, state); }), TENON_DATA_LOST);
    EXPECT_EQ(status_of([&] { state.read("past_key"); }), TENON_DATA_LOST);
    state.reset();
    for (int i = 0; i < 3; ++i) step(session, state);
  }
}

TEST_F(States, ItFollowsItsSessionToAnotherDevice) {
  const Session session(host(), decoder());
  const State state = session.state();
  for (const char* backend : {"bad", "cpu", "bad"}) {
    session.use_backend(backend);
    for (int i = 0; i < 3; ++i) step(session, state);
    EXPECT_EQ(backends_of(session), backend);
  }
}

TEST_F(States, WhatARejectedDeviceHasComputedIsNotBelieved) {
  const Session session(host("verify: first_run"), decoder());
  const State state = session.state();
  for (int i = 0; i < 3; ++i) step(session, state);
  ASSERT_EQ(backends_of(session), "bad");

  // A much larger cache is a new size class, and so has a trial.
  plant("lie run");
  const State other = session.state({.capacity = 4096});
  for (int i = 0; i < 3; ++i) step(session, other);
  EXPECT_THAT(error_of([&] { step(session, state); }), HasSubstr("has been rejected"));
  EXPECT_EQ(status_of([&] { state.truncate(1); }), TENON_DATA_LOST);
  state.reset();
  step(session, state);
}

TEST_F(States, ACancelledStepLeavesItAsItWas) {
  const Session session(host(), decoder());
  const State state = session.state();
  for (int i = 0; i < 3; ++i) step(session, state);
  plant("spin run");
  const Cancel cancel;
  const std::jthread canceller([&] {
    soon([&] { return calls("run faulted") != 0; });
    cancel.request();
  });
  EXPECT_EQ(status_of([&] { step(session, state, cancel); }), TENON_CANCELLED);
  plant("");
  EXPECT_EQ(state.length(), 3);
  step(session, state);
}

TEST_F(States, ACacheThatCannotGrowStaysAsItWas) {
  const Session session(host("memory_budget_mb: 1"), decoder(TENON_UNKNOWN), {.backend = "cpu"});
  const State state = session.state();
  for (int i = 0; i < 3; ++i) step(session, state);

  // There is room for the keys of so many, and not for the values too.
  const Inputs many{{"inputs_embeds", Tensor(TENON_F32, {1, 8000, kSize})}};
  EXPECT_EQ(status_of([&] { session.run(many, {.state = state}); }), TENON_OVER_BUDGET);
  EXPECT_EQ(state.length(), 3);
  for (int i = 0; i < 3; ++i) step(session, state);
}

TEST_F(States, TheAppsOwnCacheOutlivesAWorkerThatWasAppendingToIt) {
  constexpr int64_t kRows = 4096;
  const Host own = host("verify: none");
  const Session session(own, decoder(), {.backend = "bad"});
  const Tensor keys(TENON_F32, {1, 1, kRows, kSize});
  const Tensor values(TENON_F32, {1, 1, kRows, kSize});
  const Tensor mask(TENON_I64, {1, kRows});
  for (int length = 0; length < 6; ++length) {
    if (length == 3 && kSharesBlocks) EXPECT_LT(own.memory_use("bad").peak_bytes, keys.bytes().size());
    if (length == 3) plant("crash wait");
    mask.elements<int64_t>()[length] = 1;
    const Tensor token({1, 1, kSize}, std::vector(kSize, static_cast<float>(length)));
    std::array outputs{Tensor(), keys, values};
    session.run_into({{"inputs_embeds", token}, {"attention_mask", mask}, {"past_key", keys}, {"past_value", values}},
                     outputs);
    EXPECT_NEAR(outputs[0].elements<float>()[0], length / 2.0, 1e-4);
  }
  EXPECT_EQ(backends_of(session), "cpu");
}

TEST_F(States, ItStaysOnItsDeviceThroughIfAndLoop) {
  for (const bool loops : {false, true}) {
    const Scope op = Scope::graph();
    const Tensor before = op.input("state", TENON_F32, {2});
    const auto raised = [&](float by) {
      const Scope body = op.body();
      std::vector<std::pair<std::string, Tensor>> outputs;
      if (loops) body.input("i", TENON_I64, {}), outputs.emplace_back("more", body.input("go", TENON_BOOL, {}));
      outputs.emplace_back("sum",
                           body("Add", {loops ? body.input("own", TENON_F32, {2}) : before, floats({by, 2 * by})}));
      return body.build(outputs);
    };
    const Tensor yes = op.input("yes", TENON_BOOL, {});
    const Tensor after = loops ? op("Loop", {Tensor::scalar<int64_t>(2), yes, before}, {{"body", raised(1)}})
                               : op("If", {yes}, {{"then_branch", raised(2)}, {"else_branch", raised(0)}});
    const Session session(host(), op.build({{"new_state", after}}));
    const State state = session.state();
    const auto run = [&](bool is_yes) { session.run({{"yes", Tensor::scalar(is_yes)}}, {.state = state}); };
    for (int i = 0; i < 2; ++i) run(true);
    plant("");
    for (int i = 0; i < 3; ++i) run(true);
    EXPECT_EQ(calls("upload") + calls("download"), 0U) << loops;
    EXPECT_GE(calls("create_buffer"), 3U);
    run(false);
    EXPECT_THAT(values_of(state.read("state")), ElementsAre(10, 20));
  }
}

}  // namespace
}  // namespace tenon::test
