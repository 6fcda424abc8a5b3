// A worker process, from both sides.
#pragma once

#include "platform/channel.hpp"
#include "platform/files.hpp"

namespace tenon::core {

// How a process ended by itself.
struct Ending {
  std::string text;           // such as "crashed (SIGSEGV)"; empty if it had to be killed
  bool is_blameless = false;  // it ran out of memory or handles, or somebody else ended it
};

// One thread at a time may use it.
class ChildProcess {
 public:
  // The child gets this process's environment, `lifeline`, and no other handle.
  ChildProcess(const Path& program, const Channel& lifeline);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { stop(std::chrono::milliseconds(0)); }

  bool has_ended() const;

  // Gives it `grace` to end by itself, and then kills it and its children. It returns promptly even if the process is
  // stuck in the kernel.
  Ending stop(std::chrono::milliseconds grace);

  // What it has printed since the last call. It loses what it prints while 64 KB are waiting.
  std::string take_output() const;

 private:
  bool ends_within(std::chrono::milliseconds time) const;

  int64_t id_ = 0;  // 0 once it has been stopped
  Handle process_;  // these two on Windows
  Handle job_;
  Handle output_;
};

// The first thing that a worker does. It gives the lifeline, or nothing if a user started the program.
std::optional<Channel> become_worker();

// Its children may keep the lifeline open after it has gone.
bool parent_has_ended();

// Runs no destructor and no driver's exit handler, since those may hang.
[[noreturn]] void exit_at_once();

// The same, and tells the parent that this process has run out of memory or handles.
[[noreturn]] void exit_exhausted();

// From now on, a crash is such an exit if the system has just refused that thread memory or a handle, or can't give as
// much as was last noted. Drivers often use what they asked for without a look.
void tell_exhaustion_from_crashes();

// A driver is about to take this much, now or at its first use.
void note_allocation(size_t bytes);

// So that what was refused or noted before is not taken for the cause of a later crash.
void forget_shortages();

// Where a program of Tenon's own is, such as tenon-worker, for a library in this folder.
Path helper_path(const Path& library_folder, const char* name);

}  // namespace tenon::core
