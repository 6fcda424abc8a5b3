// Between JavaScript's values and Tenon's. src/native.ts describes each form.
#pragma once

#include <variant>

#include "loop.hpp"

namespace tenon::node {

// What a handle holds, until it is disposed.
using Held = std::variant<std::monostate, Host, Model, Session, State, Scope, Tensor, Profile>;

Napi::Value handle_of(Napi::Env env, Held object);
Held& held_by(const Napi::Value& handle);

void dispose(const Napi::Value& handle);

template <class T>
const T& object_of(const Napi::Value& handle) {
  const T* object = std::get_if<T>(&held_by(handle));
  if (object == nullptr) throw Error(TENON_INVALID, "the object has been disposed");
  return *object;
}

// Undefined is empty. A NUL is refused, since C would end the text there.
std::string text_of(const Napi::Value& value);
int64_t integer_of(const Napi::Value& value);

// Undefined is empty.
template <class Read>
auto list_of(const Napi::Value& value, const Read& read) {
  std::vector<decltype(read(value))> items;
  if (value.IsUndefined()) return items;
  const auto array = value.As<Napi::Array>();
  const uint32_t count = array.Length();
  items.reserve(count);
  for (uint32_t i = 0; i < count; ++i) items.push_back(read(array.Get(i)));
  return items;
}

template <class Items, class Write>
Napi::Value array_of(Napi::Env env, const Items& items, const Write& write) {
  Napi::Array array = Napi::Array::New(env, items.size());
  uint32_t index = 0;
  for (const auto& item : items) array.Set(index++, write(item));
  return array;
}

Napi::Value shape_value(Napi::Env env, tenon_shape shape);

// Its elements are not set.
Tensor allocate_tensor(tenon_dtype dtype, const std::vector<int64_t>& dims);

// Copies between a typed array, and a tensor's bytes from `offset` on.
void write_bytes(const Tensor& tensor, size_t offset, const Napi::Value& array);
void read_bytes(const Tensor& tensor, size_t offset, const Napi::Value& array);

// From a handle or a parcel. Elements are copied, because JavaScript may detach or shrink a buffer at any time.
Tensor tensor_of(const Napi::Value& value);

// With `is_kept`, and for a tensor that is large or has no elements, the parcel has a handle.
Napi::Value parcel_of(Napi::Env env, const Tensor& tensor, bool is_kept);

Attribute attribute_of(const Napi::Value& entry);

}  // namespace tenon::node
