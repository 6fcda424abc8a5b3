#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <clocale>
#include <csignal>

#include "guest/chores.hpp"

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/lsan_interface.h>
#endif

namespace tenon::test {
namespace {

namespace fs = std::filesystem;

// What belongs to the whole process, or to the app's thread.
std::string shared_state() {
  std::ostringstream state;
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  for (int signal = 1; signal < 32; ++signal) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    state << reinterpret_cast<void*>(action.sa_handler) << action.sa_flags << sigismember(&blocked, signal) << '\n';
  }
  for (int descriptor = 0; descriptor < 3; ++descriptor) {
    struct stat file {};
    fstat(descriptor, &file);
    state << file.st_ino << ' ' << fcntl(descriptor, F_GETFL) << ' ' << fcntl(descriptor, F_GETFD) << '\n';
  }
  for (char** variable = environ; *variable != nullptr; ++variable) state << *variable << '\n';
  const mode_t mask = umask(0);
  umask(mask);
  state << std::setlocale(LC_ALL, nullptr) << std::locale().name() << uselocale(nullptr) << fs::current_path() << mask
        << std::cout.flags() << std::cerr.flags() << std::cout.rdbuf() << std::fegetround() << fegetexcept()
        << reinterpret_cast<void*>(std::get_terminate()) << reinterpret_cast<void*>(std::get_new_handler());
  return state.str();
}

std::set<int> open_descriptors(bool only_inheritable = false) {
  std::set<int> all;
  for (int each = 0; each < 256; ++each) {
    const int flags = fcntl(each, F_GETFD);
    if (flags == 0 || (flags > 0 && !only_inheritable)) all.insert(each);
  }
  return all;
}

void expect_good_manners(const fs::path& folder = TemporaryFolder().path()) {
  fs::create_directories(folder);
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const std::string state = shared_state();
  const std::set<int> descriptors = open_descriptors();
  const std::set<int> inheritable = open_descriptors(true);
  do_chores(folder, [&] {
    EXPECT_EQ(shared_state(), state);
    EXPECT_EQ(open_descriptors(true), inheritable);
  });
  EXPECT_EQ(shared_state(), state);
  EXPECT_EQ(open_descriptors(), descriptors);
  const std::string printed = testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
  EXPECT_EQ(printed, "");
}

TEST(Guest, LeavesTheProcessAsItWas) { expect_good_manners(); }

TEST(Guest, WorksUnderAGermanLocale) {
  const TemporaryFolder locales;
  ASSERT_EQ(std::system(("localedef -i de_DE -f UTF-8 " + (locales.path() / "de_DE.UTF-8").string()).c_str()), 0);
  setenv("LOCPATH", locales.path().c_str(), 1);
  setenv("LC_ALL", "de_DE.UTF-8", 1);
  {
#if defined(__SANITIZE_ADDRESS__)
    const __lsan::ScopedDisabler glibc_leaks_its_copy_of_locpath;
#endif
    std::locale::global(std::locale("de_DE.UTF-8"));
  }
  ASSERT_EQ((std::ostringstream() << 1234.5).str(), "1.234,5");
  ASSERT_EQ(std::to_string(0.5), "0,500000");
  expect_good_manners();
  std::locale::global(std::locale::classic());
  unsetenv("LC_ALL");
}

TEST(Guest, WorksWithChildSignalsIgnored) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  expect_good_manners();
  static_cast<void>(std::signal(SIGCHLD, before));
}

TEST(Guest, LeavesTheAppsOwnChildrenAlone) {
  const pid_t child = fork();
  if (child == 0) _exit(7);
  expect_good_manners();
  int status = 0;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(WEXITSTATUS(status), 7);
  EXPECT_EQ(waitpid(-1, &status, WNOHANG), -1);
}

TEST(Guest, WorksWithNonAsciiPaths) {
  const TemporaryFolder base;
  const fs::path folder = base.path() / "Gr\u00fc\u00dfe \u65e5\u672c \U0001f600";
  expect_good_manners(folder);
  fs::copy_file(build_path("lib/tenon/tenon-worker"), folder / "worker");
  fs::copy_file(build_path("tests/example/libtenon_example.so"), folder / "libtenon_example.so");
  const Host host(
      cpu_config().add_file(base.write(folder.filename() / "more.yaml", "{plugin_dirs: [.], worker_path: worker}")));
  const Session session(host, unary_model("Neg"), {"example", true});
  EXPECT_THAT(values_of(session.run({{"x", floats({1})}})[0]), ElementsAre(-1));
}

TEST(Guest, KeepsToItsOwnFloatingPointMode) {
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  expect_good_manners();
  std::fesetenv(FE_DFL_ENV);
}

TEST(Guest, LeavesClosedStandardStreamsClosed) {
  const TemporaryFolder folder;
  const std::array saved{dup(0), dup(1), dup(2)};
  for (int each = 0; each < 3; ++each) close(each);
  int lowest = 3;
  do_chores(folder.path(), [&] { lowest = std::min(lowest, *open_descriptors().begin()); });
  for (int each = 0; each < 3; ++each) dup2(saved.at(each), each), close(saved.at(each));
  EXPECT_EQ(lowest, 3) << "the app's printing would go to a descriptor of Tenon's";
}

TEST(Guest, TwoHostsShareNothing) {
  const Host tight(cpu_config("{memory_budget_mb: 1, threads: 2}"));
  const Model model = product_model(1024);
  std::optional<Session> session(std::in_place, Host(cpu_config("threads: 2")), model);
  EXPECT_EQ(status_of([&] { Session(tight, model); }), TENON_OVER_BUDGET);
  EXPECT_EQ(tight.memory_use().bytes, 0U);
  const std::array<TemporaryFolder, 2> folders;
  const std::jthread other([&] { do_chores(folders[0].path()); });
  do_chores(folders[1].path(), [&] { session.reset(); });
}

TEST(Guest, TheAppMayExitWithoutReleasingAnything) {
  for (const std::string way : {"return", "exit", "static", "early"}) {
    for (int round = 0; round < 3; ++round) {
      // What isn't released keeps its threads.
      const std::string command =
          "TSAN_OPTIONS=report_thread_leaks=0 " + build_path("tests/guest/careless_app").string() + ' ' + way + " 2>&1";
      FILE* app = popen(command.c_str(), "r");
      std::array<char, 4096> printed{};
      EXPECT_EQ(std::fread(printed.data(), 1, printed.size() - 1, app), 0U) << printed.data();
      EXPECT_EQ(pclose(app), 0) << way;
    }
  }
}

}  // namespace
}  // namespace tenon::test
