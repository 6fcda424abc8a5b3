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

// The loader may know us by a relative path, so resolve it before the app can change its working directory. It is never
// destroyed, since the app may exit while a task runs.
const Path* const kLibraryFolder = new Path(binary_of(reinterpret_cast<const void*>(&os_name)).parent_path());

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

Path library_folder() { return *kLibraryFolder; }

Path binary_of(const void* code) {
  Dl_info info{};
  std::error_code ignored;
  if (::dladdr(code, &info) == 0) return {};
  // For the program itself, this is whatever it was started as.
  const Path file = std::filesystem::canonical(info.dli_fname, ignored);
  return !file.empty() ? file : std::filesystem::canonical("/proc/self/exe", ignored);
}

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

#if defined(__APPLE__)
Path user_config_folder() { return user_folder("XDG_CONFIG_HOME", "Library/Application Support"); }
Path user_cache_folder() { return user_folder("XDG_CACHE_HOME", "Library/Caches"); }
#else
Path user_config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }
Path user_cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }
#endif

std::thread start_thread(std::function<void()> body) {
  const BlockedSignals inherited_by_the_thread;
  return std::thread(std::move(body));
}

}  // namespace tenon::core
