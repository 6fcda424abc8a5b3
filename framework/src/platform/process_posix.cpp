#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/error.hpp"
#include "platform/pages.hpp"
#include "platform/posix.hpp"
#include "platform/process.hpp"
#include "platform/system.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): POSIX promises no header for it

namespace tenon::core {
namespace {

using std::chrono::milliseconds;

pid_t first_parent = 0;

constexpr int kExhaustedStatus = 75;
constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGABRT};
std::array<struct sigaction, kCrashSignals.size()> earlier_actions;
std::atomic<size_t> largest_allocation{0};

// SIGKILL is also how the system ends a process when memory has run out.
Ending describe_end(int status) {
  if (WIFEXITED(status) && WEXITSTATUS(status) == kExhaustedStatus) return {"ran out of memory or handles", true};
  if (WIFEXITED(status)) return {concat("exited with status ", WEXITSTATUS(status))};
  switch (WTERMSIG(status)) {
    case SIGSEGV: return {"crashed (SIGSEGV)"};
    case SIGBUS: return {"crashed (SIGBUS)"};
    case SIGILL: return {"crashed (SIGILL)"};
    case SIGFPE: return {"crashed (SIGFPE)"};
    case SIGABRT: return {"crashed (SIGABRT)"};
    case SIGKILL: return {"was killed (SIGKILL)", true};
    case SIGTERM: return {"was killed (SIGTERM)", true};
    default: return {concat("was killed by signal ", WTERMSIG(status))};
  }
}

void on_crash(int signal, siginfo_t* info, void* /*context*/) {
  if (is_shortage(errno) || (largest_allocation != 0 && map_pages(largest_allocation) == nullptr)) exit_exhausted();
  for (size_t i = 0; i < kCrashSignals.size(); ++i) ::sigaction(kCrashSignals[i], &earlier_actions[i], nullptr);
  // A fault comes again by itself, with its address, when this returns.
  if (info->si_code <= 0 || signal == SIGABRT) static_cast<void>(std::raise(signal));
}

void close_inherited_handles() {
#if defined(TENON_LINUX_CALLS) && defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
  ::closefrom(kLifelineDescriptor + 1);
#else
  for (int each = kLifelineDescriptor + 1; each < std::min(::sysconf(_SC_OPEN_MAX), 65536L); ++each) ::close(each);
#endif
}

}  // namespace

ChildProcess::ChildProcess(const Path& program, const Channel& lifeline) {
  auto [from_child, to_parent] = make_pipe();
  output_ = std::move(from_child);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, fd(to_parent), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fd(to_parent), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fd(lifeline.handle()), kLifelineDescriptor);

  // In a group of its own, the child is spared the terminal's Ctrl-C, and can be killed along with its own children.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  const std::array<char*, 2> words{const_cast<char*>(program.c_str()), nullptr};
  pid_t child = 0;
  const int code = ::posix_spawn(&child, program.c_str(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) fail_to("start the worker " + to_utf8(program), code);
  id_ = child;
}

// It leaves the child to be reaped, so that its number can't be another's yet. An error means that the app reaped it.
bool ChildProcess::has_ended() const {
  siginfo_t info{};
  return id_ == 0 || ::waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

bool ChildProcess::ends_within(milliseconds time) const {
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (!has_ended()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

Ending ChildProcess::stop(milliseconds grace) {
  constexpr milliseconds kTimeToDie{50};
  if (id_ == 0) return {};
  const auto child = static_cast<pid_t>(id_);
  const bool by_itself = ends_within(grace);
  siginfo_t info{};
  if (::waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) == 0) {
    ::kill(-child, SIGKILL);
    ::kill(child, SIGKILL);
  }
  ends_within(kTimeToDie);
  id_ = 0;
  int status = 0;
  const pid_t reaped = ::waitpid(child, &status, WNOHANG);
  if (reaped == 0) {
    sdk::catch_all([&] { start_thread([child] { ::waitpid(child, nullptr, 0); }).detach(); },
                   [](tenon_status, const char*) {});
  }
  if (!by_itself) return {};
  return reaped == child ? describe_end(status) : Ending{"ended"};
}

std::string ChildProcess::take_output() const {
  std::array<char, 4096> chunk;  // NOLINT(*-member-init): it is mostly left unused
  std::string text;
  while (text.size() < size_t{64} << 10) {
    const ssize_t count = ::read(fd(output_), chunk.data(), chunk.size());
    if (count <= 0) break;
    text.append(chunk.data(), static_cast<size_t>(count));
  }
  return text;
}

std::optional<Channel> become_worker() {
  struct stat status {};
  if (::fstat(kLifelineDescriptor, &status) != 0 || !S_ISSOCK(status.st_mode)) return std::nullopt;
  close_inherited_handles();
  first_parent = ::getppid();
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  return Channel(Handle(kLifelineDescriptor, "take the lifeline"));
}

bool parent_has_ended() { return ::getppid() != first_parent; }

void exit_at_once() { ::_exit(0); }

void exit_exhausted() { ::_exit(kExhaustedStatus); }

void tell_exhaustion_from_crashes() {
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (size_t i = 0; i < kCrashSignals.size(); ++i) ::sigaction(kCrashSignals[i], &action, &earlier_actions[i]);
}

void note_allocation(size_t bytes) { largest_allocation = std::max(largest_allocation.load(), bytes); }

void forget_shortages() {
  errno = 0;
  largest_allocation = 0;
}

Path helper_path(const Path& library_folder, const char* name) { return library_folder / "tenon" / name; }

}  // namespace tenon::core
