#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>

#include "support/system.hpp"

namespace tenon::test {
namespace {

namespace fs = std::filesystem;

bool has_text(const fs::path& file, const std::string& wanted) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str().find(wanted) != std::string::npos;
}

}  // namespace

std::vector<int> children() {
  std::vector<int> found;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    if (name[0] < '1' || name[0] > '9') continue;
    if (has_text(entry.path() / "status", "\nPPid:\t" + std::to_string(::getpid()) + '\n'))
      found.push_back(std::stoi(name));
  }
  return found;
}

void kill_process(int process) { ::kill(process, SIGKILL); }
void freeze_process(int process) { ::kill(process, SIGSTOP); }

bool has_open(int process, const fs::path& file) {
  return std::ranges::any_of(fs::directory_iterator("/proc/" + std::to_string(process) + "/fd"),
                             [&](const auto& entry) {
                               std::error_code closed;
                               return fs::read_symlink(entry, closed).filename() == file.filename();
                             });
}

size_t count_handles() { return static_cast<size_t>(std::distance(fs::directory_iterator("/proc/self/fd"), {})); }

bool holds_shared_memory() { return has_loaded("memfd:tenon") || has_loaded("/dev/shm/tenon"); }

bool has_loaded(const std::string& library) { return has_text("/proc/self/maps", library); }

bool is_ready(intptr_t handle, int timeout_ms) {
  pollfd waited{static_cast<int>(handle), POLLIN, 0};
  return ::poll(&waited, 1, timeout_ms) == 1;
}

void set_variable(const char* name, const fs::path& value) {
  static_cast<void>(value.empty() ? ::unsetenv(name) : ::setenv(name, value.c_str(), 1));
}

}  // namespace tenon::test
