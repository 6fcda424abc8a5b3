// What every function of tenon.h does at the C boundary.
#pragma once

#include <atomic>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include "base/error.hpp"
#include "platform/files.hpp"
#include "platform/float_mode.hpp"
#include "platform/fork.hpp"
#include "tenon/tenon.h"

namespace tenon::core {

// Never NULL: without memory for the message, it gives a shared error that says so.
tenon_error* make_error(tenon_status status, const char* text) noexcept;

template <class Body>
tenon_status api_call(tenon_error** error, const Body& body) noexcept {
  const UsualFloatMode usual;
  if (error != nullptr) *error = nullptr;
  return sdk::catch_all(body, [error](tenon_status status, const char* text) {
    if (error != nullptr) *error = make_error(status, text);
  });
}

// For a function that makes a handle: `body` returns it as a unique_ptr.
template <class Handle, class Body>
tenon_status api_create(Handle** out, tenon_error** error, const Body& body) noexcept {
  return api_call(error, [&] {
    if (out == nullptr) invalid("the pointer for the result is NULL");
    *out = nullptr;
    *out = body().release();
  });
}

// A child of fork() never destroys a handle that it has inherited: that might wait for a thread that it lacks, or end a
// worker of its parent's.
struct Counted {
  std::atomic<size_t> references{1};
  ForkMark origin;
};

// A handle that leads to threads, locks or workers, and so is of no use in such a child.
struct CountedInProcess : Counted {};

[[noreturn]] void reject_inherited(std::string_view name);

template <class T>
T& required(T* argument, std::string_view name) {
  if (argument == nullptr) invalid(name, " is NULL");
  if constexpr (requires { static_cast<const CountedInProcess*>(argument); }) {
    if (argument->origin.is_inherited()) reject_inherited(name);
  }
  return *argument;
}

std::string_view required_text(const char* argument, std::string_view name);
Path required_path(const char* argument);

// UTF-8, and not empty.
std::string required_name(const char* argument, std::string_view name);

inline std::string_view text_or_empty(const char* argument) { return argument != nullptr ? argument : ""; }

template <class T>
std::span<T> required_list(T* items, size_t count, std::string_view name) {
  if (count != 0) required(items, name);
  return {items, count};
}

inline std::string_view required_bytes(const void* data, size_t bytes, std::string_view name) {
  return {required_list(static_cast<const char*>(data), bytes, name).data(), bytes};
}

// Throws what a callback of the app's gave, and releases `error`.
void check_callback(tenon_status status, tenon_error* error, std::string_view callback);

// Releases a context of the app's when its last user goes. It is only armed once nothing more can fail.
class Loan {
 public:
  Loan() = default;
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    if (release_ != nullptr) release_(context_);
  }

  void arm(tenon_release release, void* context) {
    release_ = release;
    context_ = context;
  }

 private:
  tenon_release release_ = nullptr;
  void* context_ = nullptr;
};

// The caller may have been built with an older or a newer struct.
template <class Options>
Options read_options(const Options* given) {
  Options options{};
  if (given == nullptr) return options;
  if (given->struct_size < sizeof(uint32_t)) invalid("struct_size is not set");
  std::memcpy(&options, given, std::min<size_t>(given->struct_size, sizeof(Options)));
  return options;
}

// The same, for one that the caller wants filled in.
template <class Result>
void write_result(Result* out, Result result) {
  result.struct_size = required(out, "the pointer for the result").struct_size;
  if (result.struct_size < sizeof(uint32_t)) invalid("struct_size is not set");
  std::memcpy(out, &result, std::min<size_t>(result.struct_size, sizeof(Result)));
}

}  // namespace tenon::core

// Defines tenon_NAME_retain and tenon_NAME_release.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENON_DEFINE_COUNTING(Handle)                                                                    \
  void TENON_CALL Handle##_retain(Handle* handle) {                                                      \
    if (handle != nullptr) ++handle->references;                                                         \
  }                                                                                                      \
  void TENON_CALL Handle##_release(Handle* handle) {                                                     \
    if (handle != nullptr && --handle->references == 0 && !handle->origin.is_inherited()) delete handle; \
  }
// NOLINTEND(bugprone-macro-parentheses)
