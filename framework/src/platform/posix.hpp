// What the POSIX halves of this folder share.
#pragma once

#include "platform/handle.hpp"

// TENON_PLAIN_POSIX makes Linux take the paths that macOS takes, so that they can be tested.
#if defined(__linux__) && !defined(TENON_PLAIN_POSIX)
#define TENON_LINUX_CALLS
#endif

namespace tenon::core {

inline int fd(const Handle& handle) { return static_cast<int>(handle.get()); }

// Whether an error says that the process or the machine has run out of something, and nothing of a file.
bool is_shortage(int code);

[[noreturn]] void fail_to(std::string_view action, int code);

// The end to read, and the end to write. Neither ever blocks.
std::pair<Handle, Handle> make_pipe();

// Where a worker finds its channel.
inline constexpr int kLifelineDescriptor = 3;

}  // namespace tenon::core
