// Self-tests, and what is remembered of them.
#include <thread>

#include "faults/rig.hpp"

namespace tenon::test {
namespace {

namespace fs = std::filesystem;
using Health = Rig;

TEST_F(Health, ADeviceWithWrongAnswersFailsAndIsNeverUsed) {
  for (const std::string mode : {"lie", "nan"}) {
    plant(mode + " run");
    const Host own = host("", TENON_SCAN_RETEST);
    EXPECT_EQ(row_of(own).status, TENON_DEVICE_FAILED);
    EXPECT_THAT(row_of(own).reason, HasSubstr("the self-test of MatMul gave a wrong answer: element 0 is"));
    EXPECT_EQ(backends_of(Session(own, negation(), {"bad"})), "cpu");
    EXPECT_THAT(error_of([&] { Session(own, negation(), {"bad", true}); }), HasSubstr("wrong answer"));
  }
}

TEST_F(Health, OnlyTheFeatureThatFailsIsMasked) {
  for (const std::string mode : {"lie_if_fancy", "crash_if_fancy"}) {
    plant(mode + " run");
    for (const tenon_scan scan : {TENON_SCAN_RETEST, TENON_SCAN_CACHED}) {
      const Host own = host("", scan);
      const Session session(own, negation());
      EXPECT_TRUE(answers_rightly(session));
      EXPECT_EQ(backends_of(session), "bad");
      EXPECT_THAT(events_of(own, TENON_EVENT_FEATURE_MASKED),
                  ElementsAre(HasSubstr("it runs without fancy, with which")));
    }
  }
}

TEST_F(Health, ARulesMaskReachesThePlugin) {
  plant("lie_if_fancy run");
  EXPECT_EQ(row_of(host("rules: [{id: a, then: {disable_features: [Fancy]}}]")).reason, "");
}

TEST_F(Health, AWarmStartTestsNothingUntilTheDriverChanges) {
  const auto runs_of_a_start = [&](const std::string& version, tenon_scan scan) {
    plant("none none " + version);
    const Session session(host("", scan), negation());
    EXPECT_EQ(backends_of(session), "bad");
    return calls("run");
  };
  EXPECT_GT(runs_of_a_start("1", TENON_SCAN_CACHED), 0);
  EXPECT_EQ(runs_of_a_start("1", TENON_SCAN_CACHED), 0);
  EXPECT_EQ(runs_of_a_start("1", TENON_SCAN_AFRESH), 0);
  EXPECT_GT(runs_of_a_start("1", TENON_SCAN_RETEST), 0);
  EXPECT_GT(runs_of_a_start("2", TENON_SCAN_CACHED), 0);
  EXPECT_EQ(runs_of_a_start("2", TENON_SCAN_CACHED), 0);
  fs::last_write_time(plugin(), fs::last_write_time(plugin()) - std::chrono::hours(1));
  EXPECT_EQ(runs_of_a_start("2", TENON_SCAN_CACHED), 0);
}

TEST_F(Health, ADeviceThatLosesIsNeitherTestedNorOpened) {
  const std::string low = "backends: {bad: {priority: 1}}";
  const Host own = host(low);
  EXPECT_TRUE(answers_rightly(Session(own, negation())));
  EXPECT_EQ(calls("open_device"), 0);
  const DeviceList known = own.devices(0);
  EXPECT_EQ(known[known.size() - 1].status, TENON_DEVICE_PENDING);
  EXPECT_EQ(backends_of(Session(own, negation(), {"bad"})), "bad");
}

TEST_F(Health, ADeniedDeviceIsNeverOpened) {
  EXPECT_EQ(row_of(host("rules: [{id: a, when: {backend: bad}, then: {deny: true}}]")).status, TENON_DEVICE_DENIED);
  EXPECT_EQ(calls("open_device"), 0);
}

TEST_F(Health, ACrashIsRememberedUntilARetest) {
  for (const std::string call : {"list_devices", "prepare"}) {
    plant("crash " + call);
    EXPECT_THAT(row_of(host("", TENON_SCAN_RETEST)).reason, HasSubstr(crashed_while("")));
    plant("");
    EXPECT_EQ(backends_of(Session(host(), negation(), {"bad"})), "cpu");
    EXPECT_EQ(calls(call), 0);
    EXPECT_EQ(row_of(host("", TENON_SCAN_RETEST)).status, TENON_DEVICE_READY);
  }
}

TEST_F(Health, AWarmStartIsCheckedInTheBackground) {
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  plant("lie run 2");
  const Host own = host();
  EXPECT_TRUE(soon([&] { return row_of(own).status == TENON_DEVICE_FAILED; }));
}

TEST_F(Health, SeveralAppsShareACacheAndADamagedOneCostsOnlyTime) {
  const auto start = [&] { EXPECT_EQ(backends_of(Session(host(), negation())), "bad"); };
  std::vector<std::jthread> apps(4);
  for (std::jthread& app : apps) app = std::jthread(start);
  apps.clear();
  for (const auto& entry : fs::recursive_directory_iterator(folder_.path() / "cache")) {
    if (entry.is_regular_file()) fs::resize_file(entry, entry.file_size() - 1);
  }
  start();
}

TEST_F(Health, AMissingOrWrongWorkerGetsARow) {
  EXPECT_THAT(row_of(host("worker_path: /nonexistent")).reason,
              testing::AllOf(HasSubstr("can't start the worker "), HasSubstr("nonexistent: No such file")));
  const Host own = host("worker_path: " + build_path(kIsWindows ? "bin/tenon.exe" : "bin/tenon").string());
  EXPECT_THAT(row_of(own).reason, HasSubstr("exited with status 2"));
  EXPECT_TRUE(answers_rightly(Session(own, negation())));
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
}

TEST_F(Health, ASessionStartsOnWhatIsReadyAndMovesLater) {
  plant("crawl run");
  const Host own = host("startup_wait_ms: 0");
  const Session session(own, negation());
  EXPECT_EQ(backends_of(session), "cpu");
  plant("");
  EXPECT_TRUE(soon([&] { return answers_rightly(session) && backends_of(session) == "bad"; }));
  session.settle();
  EXPECT_THAT(events_of(own, TENON_EVENT_SESSION_MOVED), ElementsAre(HasSubstr("now runs on bad:0")));
}

TEST_F(Health, ADeviceNotInUseHasNoWorker) {
  const Host own = host();
  std::optional<Session> session(std::in_place, own, negation());
  EXPECT_EQ(children().size(), 1);
  session.reset();
  EXPECT_TRUE(soon([] { return children().empty(); }));
  EXPECT_TRUE(answers_rightly(Session(own, negation(), {"bad", true})));
}

}  // namespace
}  // namespace tenon::test
