// What happens to a model when its device fails under it.
#include <csignal>
#include <thread>

#include "faults/rig.hpp"

namespace tenon::test {
namespace {

using Recovery = Rig;
using std::chrono::milliseconds;

TEST_F(Recovery, ALostDeviceIsReportedAndTriedAgainLater) {
  const Host own = host("retry_after_ms: 300");
  const Session session(own, negation());
  session.settle();  // so that the run is the only call in flight
  events_of(own, 0);
  EXPECT_FALSE(is_ready(own.pollable_handle()));
  plant("crash run");
  EXPECT_TRUE(answers_rightly(session));
  plant("");
  EXPECT_TRUE(is_ready(own.pollable_handle()));
  EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST), ElementsAre("bad:0 was lost: " + crashed_while("running")));
  EXPECT_TRUE(soon([&] { return answers_rightly(session) && backends_of(session) == "bad"; }));
}

TEST_F(Recovery, ACrashNamesEveryCallInFlight) {
  const Host own = host();
  const Session session(own, negation());
  session.settle();
  plant("hang prepare");
  const Task<void> other = start_task([&] { Session(own, unary_model("Abs")); });
  EXPECT_TRUE(soon([&] { return calls("prepare faulted") != 0; }));
  plant("crash run");
  EXPECT_TRUE(answers_rightly(session));
  other.result();
  EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST),
              ElementsAre("bad:0 was lost: " + crashed_while("preparing a model and running")));
}

TEST_F(Recovery, TheNextIsolatedDeviceComesBeforeTheCpu) {
  add_plugin("good");
  const Session session(host("backends: {good: {priority: 20}}"), negation());
  plant("exit wait");
  EXPECT_TRUE(answers_rightly(session));
  EXPECT_EQ(backends_of(session), "good");
}

TEST_F(Recovery, RepeatedLossQuarantinesEvenAcrossStarts) {
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  plant("lost run");
  for (size_t start = 1; start <= 4; ++start) {
    const Host own = host();
    EXPECT_TRUE(answers_rightly(Session(own, negation())));
    EXPECT_EQ(events_of(own, TENON_EVENT_DEVICE_QUARANTINED).size(), start == 3 ? 1 : 0);
    EXPECT_EQ(calls("run faulted"), std::min<size_t>(start, 3));
  }
  plant("");
  EXPECT_EQ(row_of(host("", TENON_SCAN_AFRESH)).reason, "quarantined after 3 losses: the planted loss");
  EXPECT_EQ(row_of(host("", TENON_SCAN_RETEST)).status, TENON_DEVICE_READY);
}

TEST_F(Recovery, WithNothingLeftTheRunFailsAndTheNextOneTriesAgain) {
  for (const bool strict : {true, false}) {
    const Session session(host(strict ? "" : "backends: {cpu: {enabled: no}}"), negation(), {"", strict});
    session.settle();
    plant("crash bind");
    EXPECT_EQ(error_of([&] { answers_rightly(session); }), "bad:0: " + crashed_while("running"));
    plant("");
    EXPECT_TRUE(answers_rightly(session));
  }
}

TEST_F(Recovery, OnlyProgressPutsOffTheTimeOut) {
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  const Host own = host("run_timeout_ms: 700");
  const Session session(own, negation());
  for (const auto& [mode, place] : {std::pair("crawl", "bad"), {"spin", "cpu"}}) {
    plant(mode + std::string(" run"));
    EXPECT_TRUE(answers_rightly(session));
    EXPECT_EQ(backends_of(session), place);
  }
  EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST), ElementsAre(HasSubstr("timed out after 700 ms")));
}

// The time-outs here are a minute, so ending at all shows that nothing waited for them. life_cycle_test.cpp has hangs.
TEST_F(Recovery, CancellingEndsARunWhateverTheWorkerDoesAndIsNoLoss) {
  const Host own = host();
  const Session session(own, negation());
  for (const std::string orders : {"spin run", "slow run", "slow bind"}) {
    plant(orders);
    const Cancel cancel;
    const std::jthread later([&] {
      soon([&] { return calls(orders.substr(5) + " faulted") != 0; });
      cancel.request();
    });
    EXPECT_THAT(error_of([&] { answers_rightly(session, 1, {cancel}); }), HasSubstr("the work was cancelled"));
    plant("");
    EXPECT_TRUE(answers_rightly(session));
    EXPECT_EQ(backends_of(session), "bad");
  }
  EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST), IsEmpty());
}

TEST_F(Recovery, AHostIsMadeAndDestroyedWhileItsWorkerHangs) {
  for (const std::string call : {"load", "list_devices", "run"}) {
    plant("hang " + call);
    const Host own = host("{probe_timeout_ms: 1000000, run_timeout_ms: 1000000}");
    EXPECT_TRUE(soon([&] { return calls(call + " faulted") != 0; }));
  }
}

// Windows locks a library that is in use, and has no such signal.
#if !defined(_WIN32)
TEST_F(Recovery, OverwritingThePluginIsALossLikeAnyOther) {
  const Host own = host("retry_after_ms: 0");
  const Session session(own, negation());
  EXPECT_TRUE(answers_rightly(session));
  std::ofstream(plugin()) << "no longer a library";
  EXPECT_TRUE(answers_rightly(session));
  EXPECT_EQ(backends_of(session), "cpu");
  EXPECT_TRUE(soon([&] { return row_of(own).reason.ends_with("not a shared library"); }));
}

TEST_F(Recovery, ItWorksWhereTheAppIgnoresItsChildren) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  {
    const Session session(host(), negation());
    EXPECT_EQ(backends_of(session), "bad");
    plant("crash run");
    EXPECT_TRUE(answers_rightly(session));
  }
  static_cast<void>(std::signal(SIGCHLD, before));
}
#endif

TEST_F(Recovery, AWorkerInheritsNoneOfTheAppsFiles) {
  const std::ifstream secret(folder_.write("secret", ""));
  const Session session(host(), negation());
  EXPECT_FALSE(has_open(children().at(0), "secret"));
}

TEST_F(Recovery, AThousandRunsAreRightWhileWorkersAreKilledAndFrozen) {
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  const Host own = host("{retry_after_ms: 0, quarantine_after: 1000000, run_timeout_ms: 150, probe_timeout_ms: 500}");
  const Session session(own, negation());
  std::atomic<int> right{0};
  // Blows are paced by runs, not by the clock, so that a worker that is slow to start still gets to serve.
  const std::jthread saboteur([&](const std::stop_token& stop) {
    for (std::minstd_rand random(7); !stop.stop_requested();) {
      const int due = right + static_cast<int>(random() % 30);
      while (right < due && !stop.stop_requested()) std::this_thread::sleep_for(milliseconds(1));
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 5000));
      for (const int worker : children()) (random() % 4 == 0 ? freeze_process : kill_process)(worker);
    }
  });
  std::atomic<int> on_device{0};
  std::atomic<size_t> losses{0};
  std::vector<std::jthread> threads;
  for (const int first : {0, 500}) {
    threads.emplace_back([&, first] {
      for (int seed = first; seed < first + 500; ++seed) {
        if (seed % 10 == 0) soon([&] { return backends_of(session) == "bad"; });
        right += answers_rightly(session, seed) ? 1 : 0;
        on_device += backends_of(session) == "bad" ? 1 : 0;
        losses += events_of(own, TENON_EVENT_DEVICE_LOST).size();
        std::this_thread::sleep_for(milliseconds(2));
      }
    });
  }
  threads.clear();
  EXPECT_EQ(right, 1000);
  EXPECT_GT(on_device, 100);
  EXPECT_GT(losses, 10);
}

}  // namespace
}  // namespace tenon::test
