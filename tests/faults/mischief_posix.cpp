#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "mischief.hpp"

namespace tenon::mischief {

std::filesystem::path own_file() {
  Dl_info info{};
  ::dladdr(reinterpret_cast<const void*>(&own_file), &info);
  return info.dli_fname;
}

decltype(&tenon_plugin_entry) entry_of(const std::filesystem::path& plugin) {
  return reinterpret_cast<decltype(&tenon_plugin_entry)>(
      ::dlsym(::dlopen(plugin.c_str(), RTLD_NOW), "tenon_plugin_entry"));
}

void crash() {
  // A sanitizer's handler would turn the signal into an exit.
  static_cast<void>(std::signal(SIGSEGV, SIG_DFL));
  static_cast<void>(std::raise(SIGSEGV));
}

void leak_a_handle() { ::open("/dev/null", O_RDONLY); }

void garble(std::string_view text) {
  for (int each = 3; each < 64; ++each) {
    struct stat status {};
    if (::fstat(each, &status) == 0 && S_ISSOCK(status.st_mode) && ::write(each, text.data(), text.size()) < 0) return;
  }
}

}  // namespace tenon::mischief
