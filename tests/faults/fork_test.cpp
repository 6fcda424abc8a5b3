// An app that forks. The parent goes on as before, and the child gets right answers or an error.
#include <sys/wait.h>
#include <unistd.h>

#include "faults/rig.hpp"

namespace tenon::test {
namespace {

class Fork : public Rig {
 protected:
  // What the child's checks find goes to the standard output, and into its status.
  static pid_t start_child(const std::function<void()>& body) {
    const pid_t child = ::fork();
    if (child != 0) return child;
    ::alarm(60);
    EXPECT_EQ(error_of(body), "no error");
    static_cast<void>(std::fflush(stdout));
    ::_exit(HasFailure() ? 1 : 0);
  }

  static bool succeeds(pid_t child) {
    int status = -1;
    return ::waitpid(child, &status, 0) == child && status == 0;
  }

  void expect_untouched(const Host& own, const Session& session) {
    for (int seed = 0; seed < 50; ++seed) EXPECT_TRUE(answers_rightly(session, seed));
    EXPECT_EQ(backends_of(session), "bad");
    EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST), IsEmpty());
  }
};

TEST_F(Fork, TheChildIsToldAndTheParentIsUntouched) {
  const Host own = host();
  const Session session(own, negation(), {"bad", true});
  const Scope scope = Scope::eager(own);
  const Tensor kept = own.upload(floats({1, 2}), "bad");
  std::atomic<bool> may_end{false};
  const Task<void> task = start_task([&] { soon([&] { return may_end.load(); }); });
  EXPECT_TRUE(answers_rightly(session));
  const pid_t child = start_child([&] {
    const auto is_told = HasSubstr("belongs to the process that this one was forked from");
    for (int seed = 0; seed < 50; ++seed) EXPECT_THAT(error_of([&] { answers_rightly(session, seed); }), is_told);
    EXPECT_THAT(error_of([&] { Session(own, negation()); }), is_told);
    EXPECT_THAT(error_of([&] { own.next_event(); }), is_told);
    EXPECT_THAT(error_of([&] { scope("Neg", {floats({1})}); }), is_told);
    EXPECT_THAT(error_of([&] { floats({3, 4}).copy_to(kept); }), is_told);
    EXPECT_TRUE(task.wait());
    EXPECT_THAT(error_of([&] { task.result(); }), is_told);
  });
  expect_untouched(own, session);
  EXPECT_TRUE(succeeds(child));
  may_end = true;
  task.wait();
  EXPECT_THAT(values_of(kept), ElementsAre(1, 2));
}

TEST_F(Fork, TheChildMayReleaseEverything) {
  std::optional<Host> own = host("threads: 2");
  std::optional<Session> session(std::in_place, *own, negation(), SessionOptions{"bad", true});
  std::optional<Session> with_threads(std::in_place, *own, product_model(256), SessionOptions{"cpu"});
  std::optional<Tensor> kept = own->upload(floats({1, 2}), "bad");
  with_threads->run({{"x", Tensor(TENON_F32, {256, 256})}});
  EXPECT_TRUE(answers_rightly(*session));
  EXPECT_TRUE(succeeds(start_child([&] {
    kept.reset();
    session.reset();
    with_threads.reset();
    own.reset();
  })));
  expect_untouched(*own, *session);
  EXPECT_THAT(values_of(*kept), ElementsAre(1, 2));
}

// This sanitizer lets no child of a process with threads start one.
#if !defined(__SANITIZE_THREAD__)
TEST_F(Fork, TheChildMayMakeItsOwnHostForAnInheritedModel) {
  const Config settings = config();
  const Host own(settings);
  const Session session(own, negation(), {"bad", true});
  const pid_t child = start_child([&] {
    const Host childs(settings);
    expect_untouched(childs, Session(childs, negation(), {"bad", true}));
  });
  expect_untouched(own, session);
  EXPECT_TRUE(succeeds(child));
}
#endif

}  // namespace
}  // namespace tenon::test
