// A worker's states, as remote/worker.hpp gives them: calls that are cancelled and left behind, and what comes after.
#include <csignal>
#include <thread>

#include "faults/rig.hpp"

namespace tenon::test {
namespace {

using std::chrono::milliseconds;

const std::string kUnchecked = "verify: none\nretry_after_ms: 0\n";

class LifeCycle : public Rig {
 protected:
  // Cancels `body` once the plugin is inside one more faulted call of that name, and gives its status.
  tenon_status cancel_within(const std::string& call, const std::function<void()>& body) const {
    const size_t before = calls(call + " faulted");
    const Task<void> task = start_task(body);
    EXPECT_TRUE(soon([&] { return calls(call + " faulted") > before || task.wait(0); }));
    task.cancel();
    return status_of([&] { task.result(); });
  }

  // The most slow runs that were ever inside the plugin together.
  int most_at_once() const {
    std::ifstream file(plugin() += ".calls");
    int most = 0;
    int now = 0;
    for (std::string line; std::getline(file, line);)
      most = std::max(most, now += line == "run faulted" ? 1 : line == "run woke" ? -1 : 0);
    return most;
  }

  static bool negates(const Session& session, float x, const RunOptions& options = {}) {
    return values_of(session.run({{"x", floats({x, 1})}}, options)[0]) == std::vector{-x, -1.0F};
  }
};

TEST_F(LifeCycle, CancelledRunsOfASlowWorkerNeitherCrashItNorPileUp) {
  const Host own = host(kUnchecked);
  const Session session(own, unary_model("Neg"), {"bad", true});
  EXPECT_TRUE(negates(session, 1));
  plant("slow run");
  for (int i = 0; i < 10; ++i) {
    cancel_within("run", [&] { negates(session, 2); });
    if (i % 3 == 0) session.trim();
  }
  EXPECT_TRUE(negates(session, 3));
  EXPECT_EQ(most_at_once(), 1);
  EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST), IsEmpty());
}

TEST_F(LifeCycle, AHungWorkerIsNoticedThoughEveryRunIsCancelled) {
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  for (const std::string call : {"run", "bind"}) {
    plant("");
    const Host own = host(kUnchecked + "run_timeout_ms: 1000");
    const Session session(own, unary_model("Neg"), {"bad", true});
    plant("hang " + call);
    EXPECT_EQ(cancel_within(call, [&] { negates(session, 2); }), TENON_CANCELLED);
    std::vector<std::string> losses;
    EXPECT_TRUE(soon([&] {
      const Task<bool> task = start_task([&] { return negates(session, 2); });
      task.wait(30);
      task.cancel();
      task.wait();
      return !(losses = events_of(own, TENON_EVENT_DEVICE_LOST)).empty();
    }));
    EXPECT_THAT(losses, ElementsAre(HasSubstr("timed out after 1000 ms while running")));
    EXPECT_EQ(calls(call + " faulted"), 1);
  }
}

TEST_F(LifeCycle, WhatAnAbandonedCallMadeIsReleasedWhenItEndsWithNoFurtherCall) {
  const Host own = host(kUnchecked);
  const Session keeps_it_open(own, unary_model("Abs"), {"bad", true});
  plant("slow prepare");
  cancel_within("prepare", [&] { Session(own, unary_model("Neg"), {"bad", true}); });
  EXPECT_TRUE(soon([&] { return calls("release_program") == 1; }));
}

TEST_F(LifeCycle, AHungCompilationThatWasCancelledHoldsUpNoRun) {
  const Host own = host(kUnchecked + "run_timeout_ms: 1000000");
  const Session session(own, unary_model("Neg"), {"bad", true});
  plant("hang prepare");
  EXPECT_EQ(cancel_within("prepare", [&] { Session(own, unary_model("Abs"), {"bad", true}); }), TENON_CANCELLED);
  EXPECT_TRUE(negates(session, 4));
}

TEST_F(LifeCycle, AnAbandonedTransferNeverOverwritesALaterOne) {
  const Host own = host(kUnchecked);
  const Tensor kept = own.upload(floats({1, 2}), "bad");
  plant("slow upload");
  cancel_within("upload", [&] { floats({3, 4}).copy_to(kept); });
  plant("");
  floats({5, 6}).copy_to(kept);
  std::this_thread::sleep_for(milliseconds(200));
  EXPECT_THAT(values_of(kept), ElementsAre(5, 6));
}

// Windows has no way to let a frozen process go on.
#if !defined(_WIN32)
TEST_F(LifeCycle, AnyInterleavingGivesRightAnswersAndBlamesNobody) {
  enum Step { kRun, kCancel, kTrim, kRelease, kStop, kKill };
  constexpr std::array kSteps{kRun,    kRun,  kRun,     kCancel, kCancel, kCancel,
                              kCancel, kTrim, kRelease, kStop,   kStop,   kKill};
  const Host own = host(kUnchecked);
  const auto make = [&] { return Session(own, negation(), {"bad"}); };
  const Session shared = make();
  std::atomic<int> cancelled{0};
  const auto act = [&](unsigned seed) {
    std::minstd_rand random(seed);
    Session mine = make();
    for (int i = 0; i < 40; ++i) {
      const Session& session = random() % 2 == 0 ? shared : mine;
      // Few sizes, so that a run often has the shapes of the one before.
      const Task<bool> run =
          start_task([session, input = static_cast<int>(random() % 2)] { return answers_rightly(session, input); });
      const Step step = kSteps[random() % kSteps.size()];
      const std::vector<int> workers = step >= kStop ? children() : std::vector<int>();
      for (const int worker : workers) (step == kStop ? freeze_process : kill_process)(worker);
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 2000));
      if (step == kCancel || step == kStop) run.cancel();
      if (step == kStop) run.wait(150);
      if (step == kTrim || step == kStop) session.trim();
      for (const int worker : workers) ::kill(worker, SIGCONT);
      if (step == kRelease) mine = make();
      const tenon_status status = status_of([&] { EXPECT_TRUE(run.result()) << "seed " << seed << ", step " << i; });
      EXPECT_TRUE(status == TENON_OK || (status == TENON_CANCELLED && (step == kCancel || step == kStop))) << status;
      cancelled += status == TENON_CANCELLED ? 1 : 0;
    }
  };
  for (const unsigned seed : {1, 3}) {
    const std::jthread other(act, seed + 1);
    act(seed);
  }
  EXPECT_GT(cancelled, 5);
  EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST), testing::Each(HasSubstr("was killed (SIGKILL)")));
  EXPECT_TRUE(soon([&] { return answers_rightly(shared) && backends_of(shared) == "bad"; }));
}
#endif

}  // namespace
}  // namespace tenon::test
