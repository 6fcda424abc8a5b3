// OpenCL's results as exceptions, and its handles as values.
#pragma once

#include <array>
#include <csignal>
#include <memory>
#include <mutex>

#include "functions.hpp"
#include "tenon/sdk/error.hpp"

namespace tenon::opencl {

// Drivers give CL_OUT_OF_RESOURCES for low memory, and Intel's also for a GPU that has hung.
class OutOfResources : public sdk::Error {
 public:
  explicit OutOfResources(const char* call)
      : Error(TENON_OUT_OF_MEMORY, sdk::concat(call, " ran out of resources (error ", CL_OUT_OF_RESOURCES, ")")) {}
};

// Any failure but lack of memory counts as the loss of the device, so that the host moves on to the next.
inline void check(cl_int result, const char* call) {
  if (result == CL_SUCCESS) return;
  if (result == CL_OUT_OF_RESOURCES) throw OutOfResources(call);
  const bool no_memory =
      result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY || result == CL_INVALID_BUFFER_SIZE;
  sdk::fail(no_memory ? TENON_OUT_OF_MEMORY : TENON_DEVICE_LOST, call, no_memory ? " ran out of memory" : " failed",
            " (error ", result, ")");
}

// For a function that returns what it made, and whose last argument receives the result.
template <class Function, class... Arguments>
auto create(const char* call, Function function, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  auto made = function(arguments..., &result);
  check(result, call);
  return made;
}

template <auto Release>
struct Releaser {
  template <class T>
  void operator()(T* handle) const {
    Release(handle);
  }
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

// PoCL and its compiler install signal handlers, after which the app's 7 / 0 gives 7. When the last of
// these has gone, the app's are back.
#if defined(_WIN32)
struct [[maybe_unused]] KeptSignals {};
#else
class KeptSignals {
 public:
  KeptSignals() {
    const std::lock_guard lock(mutex_);
    for (int signal = 1; keepers_ == 0 && signal < kCount; ++signal) sigaction(signal, nullptr, &before_.at(signal));
    ++keepers_;
  }
  KeptSignals(const KeptSignals&) = delete;
  KeptSignals& operator=(const KeptSignals&) = delete;
  ~KeptSignals() {
    const std::lock_guard lock(mutex_);
    --keepers_;
    for (int signal = 1; keepers_ == 0 && signal < kCount; ++signal) sigaction(signal, &before_.at(signal), nullptr);
  }

 private:
  static constexpr int kCount = 32;
  static inline std::mutex mutex_;
  static inline int keepers_ = 0;
  static inline std::array<struct sigaction, kCount> before_{};
};
#endif

}  // namespace tenon::opencl

#define TENON_CHECK(function, ...) ::tenon::opencl::check(function(__VA_ARGS__), #function)
#define TENON_CREATE(function, ...) ::tenon::opencl::create(#function, function, __VA_ARGS__)
