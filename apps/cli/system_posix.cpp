#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "system.hpp"

namespace tenon::cli {
namespace {

constexpr std::array kHeldSignals{SIGINT, SIGTERM, SIGHUP};

}  // namespace

std::vector<std::string> start_program(int count, char** words) { return {words + std::min(count, 1), words + count}; }

bool errors_go_to_terminal() { return ::isatty(STDERR_FILENO) != 0; }

void* find_curl_function(const char* name) {
  static void* const library = [] {
    void* found = nullptr;
    for (const char* file : {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"}) {
      if (found == nullptr) found = ::dlopen(file, RTLD_NOW);
    }
    return found;
  }();
  return library != nullptr ? ::dlsym(library, name) : nullptr;
}

Uninterrupted::Uninterrupted() {
  // A file-size limit should give an error, and not end the process halfway through a file.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : kHeldSignals) sigaddset(&held, signal);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &held, &before);
  resume_ = [before] { pthread_sigmask(SIG_SETMASK, &before, nullptr); };
}

bool Uninterrupted::has_signal() {
  sigset_t waiting;
  sigpending(&waiting);
  return std::ranges::any_of(kHeldSignals, [&](int signal) { return sigismember(&waiting, signal) == 1; });
}

}  // namespace tenon::cli
