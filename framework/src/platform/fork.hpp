// A child of fork() has its parent's objects, but none of its threads, and shares its channels and its workers.
#pragma once

#include <cstdint>
#include <mutex>

namespace tenon::core {

// How many forks lie between this process and the one that loaded Tenon. It makes no system call.
uint32_t fork_depth() noexcept;

// Tells whether its owner was made before a fork of which this process is the child.
class ForkMark {
 public:
  bool is_inherited() const noexcept { return depth_ != fork_depth(); }

 private:
  uint32_t depth_ = fork_depth();
};

// Guards the tables that all hosts of a process share. A fork waits for it, so a child finds them whole.
std::mutex& process_mutex();

// `prepare` is called before each fork, with that mutex held. So is this, and it replaces any earlier one.
void call_before_fork(void (*prepare)() noexcept);

}  // namespace tenon::core
