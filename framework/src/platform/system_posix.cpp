#include <dlfcn.h>
#include <pthread.h>

#include <csignal>
#include <cstdlib>

#include "base/text.hpp"
#include "platform/system.hpp"

namespace tenon::core {
namespace {

Path user_folder(const char* variable, const char* under_home) {
  if (Path folder = environment_path(variable); folder.is_absolute()) return folder;
  const Path home = environment_path("HOME");
  return home.empty() ? home : home / under_home;
}

Path find_library_folder() {
  Dl_info info{};
  if (::dladdr(reinterpret_cast<const void*>(&os_name), &info) == 0) return {};
  std::error_code ignored;
  return std::filesystem::canonical(info.dli_fname, ignored).parent_path();
}

// The loader may know us by a relative path, so resolve it before the app can change its working directory.
const Path kLibraryFolder = find_library_folder();

class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    // A fault must still reach the app's crash reporter.
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&all, fault);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

const char* os_name() {
#if defined(__APPLE__)
  return "macos";
#else
  return "linux";
#endif
}

const char* architecture_name() {
#if defined(__x86_64__)
  return "x86_64";
#elif defined(__aarch64__)
  return "arm64";
#else
  return "other";
#endif
}

Path library_folder() { return kLibraryFolder; }

Path environment_path(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<Path> environment_path_list(const char* name) {
  std::vector<Path> paths;
  for (const std::string& part : split(environment_path(name).native(), ':')) {
    // An empty entry must not mean the working directory.
    if (!part.empty()) paths.emplace_back(part);
  }
  return paths;
}

Path user_config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }
Path user_cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

std::thread start_thread(std::function<void()> body) {
  const BlockedSignals inherited_by_the_thread;
  return std::thread(std::move(body));
}

void relax_processor() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace tenon::core
