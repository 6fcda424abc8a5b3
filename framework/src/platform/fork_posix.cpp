#include <pthread.h>

#include "platform/fork.hpp"

namespace tenon::core {
namespace {

// It only changes while the process has one thread.
uint32_t depth = 0;

void (*before_fork)() noexcept = nullptr;

void prepare_to_fork() {
  process_mutex().lock();
  if (before_fork != nullptr) before_fork();
}

[[maybe_unused]] const int kRegistered = ::pthread_atfork(
    prepare_to_fork, [] { process_mutex().unlock(); },
    [] {
      ++depth;
      process_mutex().unlock();
    });

}  // namespace

uint32_t fork_depth() noexcept { return depth; }

void call_before_fork(void (*prepare)() noexcept) { before_fork = prepare; }

// It is never destroyed, since the app may exit while models are alive.
std::mutex& process_mutex() {
  static auto* const mutex = new std::mutex;
  return *mutex;
}

}  // namespace tenon::core
