// What every function of tenon.h does at the C boundary.
#pragma once

#include <atomic>
#include <cstring>
#include <memory>
#include <string_view>

#include "base/error.hpp"
#include "platform/files.hpp"
#include "tenon/tenon.h"

namespace tenon::core {

// Never NULL: without memory for the message, it gives a shared error that says so.
tenon_error* make_error(tenon_status status, const char* text) noexcept;

template <class Body>
tenon_status api_call(tenon_error** error, const Body& body) noexcept {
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

template <class T>
T& required(T* argument, std::string_view name) {
  if (argument == nullptr) invalid(name, " is NULL");
  return *argument;
}

std::string_view required_text(const char* argument, std::string_view name);
Path required_path(const char* argument);

// The caller may have been built with an older or a newer struct.
template <class Options>
Options read_options(const Options* given) {
  Options options{};
  if (given == nullptr) return options;
  if (given->struct_size < sizeof(uint32_t)) invalid("struct_size is not set");
  std::memcpy(&options, given, std::min<size_t>(given->struct_size, sizeof(Options)));
  return options;
}

struct Counted {
  std::atomic<size_t> references{1};
};

}  // namespace tenon::core

// Defines tenon_NAME_retain and tenon_NAME_release.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENON_DEFINE_COUNTING(Handle)                                  \
  void TENON_CALL Handle##_retain(Handle* handle) {                    \
    if (handle != nullptr) ++handle->references;                       \
  }                                                                    \
  void TENON_CALL Handle##_release(Handle* handle) {                   \
    if (handle != nullptr && --handle->references == 0) delete handle; \
  }
// NOLINTEND(bugprone-macro-parentheses)
