// Between Java's values and Tenon's. Native.java describes each form.
#pragma once

#include <jni.h>

#include <variant>

#include "tenon/tenon.hpp"

// Starts the definition of a method of tenon.Native.
#define TENON_NATIVE(result, name, ...) \
  extern "C" JNIEXPORT result JNICALL Java_tenon_Native_##name(JNIEnv* env, jclass /*type*/ __VA_OPT__(, ) __VA_ARGS__)

namespace tenon::java {

using Held = std::variant<Host, Model, Session, State, Scope, Tensor, Profile>;

inline jlong handle_of(Held object) { return reinterpret_cast<jlong>(new Held(std::move(object))); }
inline Held& held_by(jlong handle) { return *reinterpret_cast<Held*>(handle); }

template <class T>
const T& object_of(jlong handle) {
  return std::get<T>(held_by(handle));
}

template <class T>
std::optional<T> optional_of(jlong handle) {
  return handle != 0 ? std::optional(object_of<T>(handle)) : std::nullopt;
}

// Java has an exception pending.
struct Thrown {};

// Makes the exception that is being handled into Java's.
void throw_to_java(JNIEnv* env) noexcept;

template <class Body>
auto guarded(JNIEnv* env, const Body& body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    throw_to_java(env);
    return decltype(body())();
  }
}

// A null is a NullPointerException.
jsize length_of(JNIEnv* env, jarray array);

// JNI's own UTF-8 spells NUL and the letters beyond U+FFFF in a way of its own, so these go through Java's.
std::string whole_text(JNIEnv* env, jstring text);
jstring string_of(JNIEnv* env, const std::string& text);

// A NUL is refused, since C would end the text there.
std::string text_of(JNIEnv* env, jstring text);

using Row = std::vector<std::string>;
Row texts_of(JNIEnv* env, jobjectArray array, decltype(&text_of) read = text_of);
std::vector<int64_t> integers_of(JNIEnv* env, jlongArray array);
std::vector<Tensor> tensors_of(JNIEnv* env, jlongArray handles);  // 0 is an empty one

jlongArray array_of(JNIEnv* env, std::span<const int64_t> integers);
jobjectArray array_of(JNIEnv* env, const Row& texts);
jobjectArray table_of(JNIEnv* env, const std::vector<Row>& rows);

template <class Items, class Write>
jobjectArray table_of(JNIEnv* env, const Items& items, const Write& write) {
  std::vector<Row> rows;
  rows.reserve(items.size());
  for (const auto& item : items) rows.push_back(write(item));
  return table_of(env, rows);
}

// Keeps an object alive, and may be used and dropped on any thread.
using Global = std::shared_ptr<std::remove_pointer_t<jobject>>;
Global global_of(JNIEnv* env, jobject object);

// Calls Java from any thread. What it throws is dropped.
void call_java(const std::function<void(JNIEnv*)>& call);

jmethodID method_of(JNIEnv* env, jobject object, const char* name, const char* signature);

}  // namespace tenon::java
