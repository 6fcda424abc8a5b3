// Calls into an API's loader, which is opened at the first call. A plugin that linked it couldn't say that it is
// missing, nor choose between several.
#pragma once

#include <initializer_list>

namespace tenon::gpu {

using AnyFunction = void (*)();

// The library is never closed, since drivers leave threads behind.
class Loader {
 public:
  // Opens the first of `files` that can be opened. Errors: TENON_NOT_FOUND, which names `what` and each file.
  Loader(const char* what, std::initializer_list<const char*> files);

  // Errors: TENON_NOT_FOUND.
  AnyFunction function(const char* name) const;

 private:
  const char* what_;
  void* library_ = nullptr;
};

template <class Lookup, class Pointer>
struct Deferred;

template <class Lookup, class Result, class... Arguments>
struct Deferred<Lookup, Result (*)(Arguments...)> {
  static Result call(Arguments... arguments) {
    static const auto kFunction = reinterpret_cast<Result (*)(Arguments...)>(Lookup::find());
    return kFunction(arguments...);
  }
};

}  // namespace tenon::gpu

// In this namespace, hides the API's function `name` behind one that calls what find_function(name) gives.
#define TENON_DEFER(name)                                           \
  struct name##Lookup {                                             \
    static gpu::AnyFunction find() { return find_function(#name); } \
  };                                                                \
  inline constexpr auto name = &gpu::Deferred<name##Lookup, decltype(&::name)>::call;  // NOLINT(*-macro-parentheses)
