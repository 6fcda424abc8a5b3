// The one way in which the host calls a fallible plugin function, and holds what it makes.
#pragma once

#include <array>
#include <cstring>
#include <exception>
#include <memory>

#include "base/error.hpp"
#include "tenon/abi/message.h"

namespace tenon::core {

// Adds the message argument, and turns a failure into an Error.
template <class Function, class... Arguments>
void call_plugin(Function function, Arguments... arguments) {
  std::array<char, 1024> text;  // NOLINT(*-member-init): filling it would cost every run
  text.front() = '\0';
  tenon_message message{text.data(), text.size()};
  const tenon_status status = function(arguments..., &message);
  if (status == TENON_OK) return;
  text.back() = '\0';
  const bool known = status > TENON_OK && status <= TENON_OVER_BUDGET;
  fail(known ? status : TENON_FAILED,
       text.front() != '\0' ? text.data() : concat("the plugin failed with status ", status, ", and gave no reason"));
}

template <class T>
struct Releaser {
  void(TENON_CALL* release)(T*) = nullptr;
  void operator()(T* object) const { release(object); }
};

template <class T>
using Owned = std::unique_ptr<T, Releaser<T>>;

// Calls a function whose last argument before the message receives a new object.
template <class T, class Function, class... Arguments>
Owned<T> create_in_plugin(void(TENON_CALL* release)(T*), Function create, Arguments... arguments) {
  T* object = nullptr;
  call_plugin(create, arguments..., &object);
  return Owned<T>(object, {release});
}

// A copy of a struct from a plugin, with zeros beyond the size that it knew.
template <class T>
T read_sized(const T* given) {
  T copy{};
  std::memcpy(&copy, given, std::min<size_t>(given->struct_size, sizeof(T)));
  return copy;
}

// A sink's state. Nothing may be thrown through the plugin, so a failure waits here.
template <class Result>
struct Collector {
  Result result;
  std::exception_ptr error;

  template <class Body>
  static void add(void* context, const Body& body) noexcept {
    auto& self = *static_cast<Collector*>(context);
    try {
      body(self.result);
    } catch (...) {
      self.error = std::current_exception();
    }
  }

  Result take() {
    if (error) std::rethrow_exception(error);
    return std::move(result);
  }
};

}  // namespace tenon::core
