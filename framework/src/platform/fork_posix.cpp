#include <pthread.h>

#include "platform/fork.hpp"

namespace tenon::core {
namespace {

// It only changes while the process has one thread.
uint32_t depth = 0;

[[maybe_unused]] const int kRegistered =
    ::pthread_atfork([] { process_mutex().lock(); }, [] { process_mutex().unlock(); },
                     [] {
                       ++depth;
                       process_mutex().unlock();
                     });

}  // namespace

uint32_t fork_depth() noexcept { return depth; }

// It is never destroyed, since the app may exit while models are alive.
std::mutex& process_mutex() {
  static auto* const mutex = new std::mutex;
  return *mutex;
}

}  // namespace tenon::core
