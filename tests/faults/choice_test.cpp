// Choosing between this process and a worker: small work, timing, and a config that changes.
#include "faults/rig.hpp"
#include "support/onnx_builder.hpp"

namespace tenon::test {
namespace {

using Choice = Rig;
constexpr const char* kUsualLeast = "min_offload_flops: 10000000\n";

// Each MatMul takes 131,072 flops for each row.
Model chain(int64_t rows, const std::vector<std::string>& ops) {
  OnnxBuilder b;
  auto value = b.input("x", {rows, 256});
  for (const std::string& op : ops)
    value = op == "MatMul" ? b.op(op, {value, b.floats({256, 256}, std::vector<float>(65536))}) : b.op(op, {value});
  const std::string bytes = b.finish({value});
  return Model(std::as_bytes(std::span(bytes)));
}

std::vector<std::string> places(const Session& session) {
  std::vector<std::string> list;
  for (const tenon_node_report& node : session.nodes()) list.emplace_back(node.backend);
  return list;
}

TEST_F(Choice, SmallWorkStaysHomeUnlessItIsSentAway) {
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  plant("");
  const Host own = host(kUsualLeast);
  const Session small(own, chain(76, {"MatMul"}));
  EXPECT_STREQ(small.nodes()[0].reason, "bad:0: 9961472 flops are below min_offload_flops");
  EXPECT_EQ(calls("open_device"), 0);
  EXPECT_EQ(backends_of(Session(own, chain(77, {"MatMul"}))), "bad");
  EXPECT_EQ(backends_of(Session(own, chain(1, {"MatMul"}), {"bad"})), "bad");
  EXPECT_THAT(places(Session(host(kUsualLeast + std::string("routes: [{ops: Neg, backend: bad}]")),
                             chain(1, {"MatMul", "Neg"}))),
              ElementsAre("cpu", "bad"));
}

TEST_F(Choice, WithFreeSizesEachRunDecides) {
  const Session session(host(kUsualLeast), chain(-1, {"MatMul"}));
  for (const int64_t rows : {1, 500, 76, 77, 2}) {
    session.run({{"x", Tensor(TENON_F32, {rows, 256})}});
    EXPECT_EQ(backends_of(session), rows > 76 ? "bad" : "cpu") << rows;
  }
}

TEST_F(Choice, ACheapOpMakesNoRoundTrip) {
  const Host own = host(kUsualLeast + std::string("rules: [{id: a, when: {backend: bad}, then: {disable_ops: Exp}}]"));
  for (const int64_t rows : {100, 100'000, -1}) {
    EXPECT_THAT(places(Session(own, chain(rows, {"MatMul", "Relu", "Exp", "Neg", "Exp"}))),
                ElementsAre("bad", "bad", "cpu", "cpu", "cpu"));
  }
}

TEST_F(Choice, TheFastestDeviceIsFoundOnceAndRemembered) {
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  const Session session(host("policy: fastest"), negation());
  EXPECT_TRUE(answers_rightly(session));
  EXPECT_EQ(backends_of(session), "bad");
  session.settle();
  EXPECT_EQ(backends_of(session), "cpu");
  plant("");
  const Session again(host("policy: fastest"), negation());
  EXPECT_TRUE(answers_rightly(again));
  again.settle();
  EXPECT_EQ(calls("prepare"), 0);
}

TEST_F(Choice, ADeviceThatDisagreesWinsNoRace) {
  const Host own = host("{policy: fastest, backends: {bad: {priority: 1}}}");
  EXPECT_EQ(row_of(own).status, TENON_DEVICE_READY);
  plant("lie run");
  const Session session(own, negation());
  EXPECT_TRUE(answers_rightly(session));
  session.settle();
  EXPECT_THAT(events_of(own, TENON_EVENT_RESULT_REJECTED), ElementsAre(HasSubstr("bad:0 disagrees")));
}

TEST_F(Choice, ARescanSeesEditsAndFilesAndLeavesSessionsWhereTheyAre) {
  const Host own(config().add_file(folder_.write("app.yaml", "backends: {bad: {priority: 60}}")));
  const Session old(own, negation());
  add_plugin("new");
  folder_.write("app.yaml", "backends: {bad: {priority: 20}}");
  own.rescan();
  EXPECT_EQ(backends_of(Session(own, negation())), "new");

  folder_.write("app.yaml", "backends: {bad: {priorty: 90}}");
  EXPECT_THAT(error_of([&] { own.rescan(); }), HasSubstr("app.yaml:1:18: unknown key"));
  EXPECT_EQ(own.flag("backends.bad.priority"), "20");

  folder_.write("app.yaml", "");
  std::filesystem::rename(plugin("new"), folder_.path() / "gone");  // Windows deletes no DLL that is loaded
  own.rescan();
  EXPECT_EQ(row_of(own, "new").reason, "no row");
  EXPECT_TRUE(answers_rightly(old));
  EXPECT_EQ(backends_of(old), "bad");
}

TEST_F(Choice, AnAppsFlagComesFromItsConfigThenTheWinnersRulesThenItsDefault) {
  static int computed = 0;
  const auto host_with = [&](const std::string& yaml) {
    Host own(config(yaml)
                 .declare_flag({sizeof(tenon_flag), TENON_FLAG_INTEGER, "tile", "", "512"})
                 .declare_flag({sizeof(tenon_flag), TENON_FLAG_BOOL, "slow"},
                               [](void*) { return ++computed > 0 ? "Yes" : ""; }));
    own.devices();
    return own;
  };
  const std::string rules =
      "facts: {edition: lite}\nrules: [{id: a, when: {backend: bad, edition: lite}, then: {flags: {tile: 0x80}}}]\n";
  EXPECT_EQ(host_with("").flag("flags.tile"), "512");
  EXPECT_EQ(host_with(rules).flag("flags.tile"), "128");
  EXPECT_EQ(host_with(rules + "backends: {bad: {priority: 1}}").flag("flags.tile"), "512");
  const Host own = host_with(rules + "flags: {tile: 64}");
  EXPECT_EQ(own.flag("flags.tile"), "64");
  EXPECT_EQ(computed, 0);
  EXPECT_EQ(own.flag("flags.slow") + own.flag("flags.slow"), "truetrue");
  EXPECT_EQ(computed, 1);
  EXPECT_THAT(error_of([&] { host_with("flags: {tlie: 1}"); }),
              HasSubstr("config:1:9: unknown flag \"tlie\"; did you mean \"tile\"?"));
  EXPECT_THAT(error_of([&] { host_with("rules: [{id: a, when: {os: macos}, then: {flags: {tile: big}}}]"); }),
              HasSubstr("a whole number"));
}

}  // namespace
}  // namespace tenon::test
