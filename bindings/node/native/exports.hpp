// The functions that src/native.ts declares.
#pragma once

#include "values.hpp"

namespace tenon::node {

using Arguments = const Napi::CallbackInfo&;

class Exports {
 public:
  explicit Exports(Napi::Object object) : object_(object) {}

  template <class Function>
  void add(const char* name, Function function) {
    object_.Set(name, Napi::Function::New(object_.Env(), [function](Arguments given) {
                  try {
                    return function(given);
                  } catch (...) {
                    throw Loop::of(given.Env()).error_of(std::current_exception());
                  }
                }));
  }

 private:
  Napi::Object object_;
};

// The first argument of a function that gives a promise is its watch.
inline Napi::Value in_task(Arguments given, Work work) {
  return Loop::of(given.Env()).start_task(given[0], std::move(work));
}

inline Reply nothing() {
  return [](Napi::Env env) { return env.Undefined(); };
}
inline Reply reply_with(Held object) {
  return [object = std::move(object)](Napi::Env env) { return handle_of(env, object); };
}
inline Reply reply_with_text(std::string text) {
  return [text = std::move(text)](Napi::Env env) { return Napi::String::New(env, text); };
}

// An object of names and values.
template <class... Values>
Napi::Object record(Napi::Env env, const std::array<const char*, sizeof...(Values)>& names, const Values&... values) {
  Napi::Object object = Napi::Object::New(env);
  size_t index = 0;
  (object.Set(names.at(index++), values), ...);
  return object;
}

void export_hosts(Exports& exports);
void export_sessions(Exports& exports);

}  // namespace tenon::node
