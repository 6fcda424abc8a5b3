#include "platform/fork.hpp"

namespace tenon::core {

// Windows has no fork.
uint32_t fork_depth() noexcept { return 0; }

// It is never destroyed, since the app may exit while models are alive.
std::mutex& process_mutex() {
  static auto* const mutex = new std::mutex;
  return *mutex;
}

void call_before_fork(void (* /*prepare*/)() noexcept) {}

}  // namespace tenon::core
