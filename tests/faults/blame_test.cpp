// A device is only held to account for its own faults, and a file only trusted for what it holds.
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "faults/rig.hpp"

namespace tenon::test {
namespace {

namespace fs = std::filesystem;
using Blame = Rig;

const std::string kUnchecked = "verify: none\nretry_after_ms: 0\n";

// While it lives, this process can open only `spare` more files.
class FewDescriptors {
 public:
  explicit FewDescriptors(size_t spare) {
    ::getrlimit(RLIMIT_NOFILE, &before_);
    const rlimit low{128, before_.rlim_max};
    ::setrlimit(RLIMIT_NOFILE, &low);
    for (int file = 0; (file = ::open("/dev/null", O_RDONLY | O_CLOEXEC)) >= 0;) taken_.push_back(file);
    for (; spare > 0; --spare, taken_.pop_back()) ::close(taken_.back());
  }
  FewDescriptors(const FewDescriptors&) = delete;
  FewDescriptors& operator=(const FewDescriptors&) = delete;
  ~FewDescriptors() {
    for (const int file : taken_) ::close(file);
    ::setrlimit(RLIMIT_NOFILE, &before_);
  }

 private:
  rlimit before_{};
  std::vector<int> taken_;
};

// This sanitizer takes descriptors of its own to check a pointer.
#if !defined(__SANITIZE_ADDRESS__)
TEST_F(Blame, AnAppThatRunsOutOfDescriptorsCostsADeviceNothing) {
  const Model& model = negation();
  for (const tenon_scan scan : {TENON_SCAN_RETEST, TENON_SCAN_CACHED}) {
    for (size_t spare = 0; spare < 8; ++spare) {
      SCOPED_TRACE(std::to_string(spare) + " spare, scan " + std::to_string(scan));
      {
        const Config settings = config(kUnchecked + "quarantine_after: 1");
        const FewDescriptors few(spare);
        status_of([&] { EXPECT_TRUE(answers_rightly(Session(Host(settings, {.scan = scan}), model))); });
      }
      const Host other = host();
      EXPECT_EQ(row_of(other).reason, "");
      EXPECT_EQ(row_of(other, "cpu").reason, "");
    }
  }
}

TEST_F(Blame, ADeviceComesBackToTheSameHostWhenTheShortageIsOver) {
  const Config settings = config(kUnchecked);
  std::optional<FewDescriptors> few(std::in_place, 2);
  const Host own(settings);
  EXPECT_THAT(row_of(own).reason, HasSubstr("Too many open files"));
  few.reset();
  EXPECT_TRUE(soon([&] { return row_of(own).status == TENON_DEVICE_READY; }));
}
#endif

// This sanitizer hides errno from a signal's handler.
#if !defined(__SANITIZE_THREAD__)
// The system kills the largest process when memory runs out, or else the driver gets none and gives up.
TEST_F(Blame, RunningOutOfMemoryNeverQuarantines) {
  const Host own = host(kUnchecked);
  const Session session(own, negation(), {"bad", true});
  for (int i = 0; i < 4; ++i) {
    plant("");
    EXPECT_TRUE(answers_rightly(session));
    for (const int worker : children()) kill_process(worker);
    // The run fails, unless the session has noticed in the background.
    status_of([&] { answers_rightly(session); });
    EXPECT_THAT(events_of(own, TENON_EVENT_DEVICE_LOST), testing::Contains(HasSubstr("was killed (SIGKILL)")));
    EXPECT_TRUE(answers_rightly(session));
    plant("starve run");
    EXPECT_THAT(error_of([&] { answers_rightly(session); }), HasSubstr("ran out of memory"));
  }
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
}

TEST_F(Blame, AShortageDuringAListingOrATestIsNotRemembered) {
  for (const std::string orders : {"starve list_devices", "full open_device", "starve run", "full prepare"}) {
    plant(orders);
    EXPECT_EQ(row_of(host("", TENON_SCAN_RETEST)).status, TENON_DEVICE_FAILED) << orders;
    plant("");
    EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY) << orders;
  }
}
#endif

TEST_F(Blame, AnUpdateIsNoticedThoughItsSizeAndDateAreTheSame) {
  const auto install = [&](const char* version) {
    std::ofstream(plugin(), std::ios::trunc)
        << std::ifstream(build_path("tests/faults/" + plugin_file("fault"))).rdbuf() << version;
    fs::last_write_time(plugin(), {});
  };
  install("1");
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  install("2");
  plant("lie run");
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_FAILED);
  // Another app may still have the older copy.
  install("1");
  plant("");
  EXPECT_EQ(row_of(host()).status, TENON_DEVICE_READY);
  EXPECT_EQ(calls("run"), 0);
}

TEST_F(Blame, APluginFromElsewhereMustSurviveAWorkerBeforeItEntersTheApp) {
  const std::string in_process = "backends: {bad: {isolation: none}}";
  for (const std::string call : {"load", "create_backend", "list_devices", "open_device", "run"}) {
    plant("crash " + call);
    EXPECT_THAT(row_of(host(in_process, TENON_SCAN_RETEST)).reason, HasSubstr("crashed (SIGSEGV)")) << call;
  }
  plant("");
  EXPECT_EQ(row_of(host(in_process, TENON_SCAN_RETEST)).status, TENON_DEVICE_READY);
  plant("");
  EXPECT_EQ(row_of(host(in_process)).status, TENON_DEVICE_READY);
  EXPECT_EQ(calls("load"), 0) << "a warm start needs no worker";
}

}  // namespace
}  // namespace tenon::test
