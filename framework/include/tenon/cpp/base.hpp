// Errors, and what the other classes are made of.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tenon/tenon.h"

namespace tenon {

class Error : public std::runtime_error {
 public:
  Error(tenon_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  tenon_status status() const { return status_; }

 private:
  tenon_status status_;
};

// A path as an argument. Text is UTF-8 on every system.
class FilePath {
 public:
  // NOLINTBEGIN(*-explicit-constructor)
  FilePath(const char* text) : text_(text) {}
  FilePath(std::string text) : text_(std::move(text)) {}
  FilePath(const std::filesystem::path& path) : text_(reinterpret_cast<const char*>(path.u8string().c_str())) {}
  // NOLINTEND(*-explicit-constructor)

  const char* c_str() const { return text_.c_str(); }

 private:
  std::string text_;
};

namespace detail {

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  tenon_error* raw = nullptr;
  const tenon_status status = function(arguments..., &raw);
  const std::unique_ptr<tenon_error, decltype(&tenon_error_release)> error(raw, tenon_error_release);
  if (status != TENON_OK) throw Error(status, tenon_error_message(raw));
}

template <class T, auto Retain, auto Release>
class Handle {
 public:
  Handle() = default;
  explicit Handle(T* adopted) : raw_(adopted) {}
  Handle(const Handle& other) : raw_(other.raw_) { Retain(raw_); }
  Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Handle() { Release(raw_); }

  T* get() const { return raw_; }
  T** receive() { return &raw_; }
  explicit operator bool() const { return raw_ != nullptr; }

 private:
  T* raw_ = nullptr;
};

// For a function whose result is a tenon_text.
template <class Function, class... Arguments>
std::string text_of(Function function, Arguments... arguments) {
  Handle<tenon_text, tenon_text_retain, tenon_text_release> text;
  call(function, arguments..., text.receive());
  return {tenon_text_data(text.get()), tenon_text_bytes(text.get())};
}

// The entries of a list handle.
template <class T, auto Retain, auto Release, auto Count, auto At>
class List : public Handle<T, Retain, Release> {
 public:
  struct Iterator {
    const T* list;
    size_t index;
    const auto& operator*() const { return *At(list, index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  size_t size() const { return Count(this->get()); }
  Iterator begin() const { return {this->get(), 0}; }
  Iterator end() const { return {this->get(), size()}; }
  const auto& operator[](size_t index) const {
    if (index >= size()) throw Error(TENON_INVALID, "the index is past the end of the list");
    return *At(this->get(), index);
  }
};

inline std::span<const int64_t> dims_of(tenon_shape shape) {
  return {shape.dims, static_cast<size_t>(std::max<int64_t>(shape.rank, 0))};
}

inline tenon_shape shape_of(const std::vector<int64_t>& dims) {
  return {static_cast<int64_t>(dims.size()), dims.data()};
}

inline const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

// The body of a callback. Nothing may be thrown through C.
template <class Body>
tenon_status guard(tenon_error** error, const Body& body) noexcept {
  try {
    body();
    return TENON_OK;
  } catch (const Error& failure) {
    return tenon_error_set(error, failure.status(), failure.what());
  } catch (const std::exception& failure) {
    return tenon_error_set(error, TENON_FAILED, failure.what());
  } catch (...) {
    return tenon_error_set(error, TENON_FAILED, "unknown exception");
  }
}

// Calls `give(context, release)`, whose callee then owns `object`, unless it throws.
template <class T, class Give>
void hand_over(T object, const Give& give) {
  auto owned = std::make_unique<T>(std::move(object));
  const tenon_release release = [](void* context) { delete static_cast<T*>(context); };
  give(owned.get(), release);
  static_cast<void>(owned.release());
}

// A list that is on the stack while it is short, so that a run allocates nothing.
template <class T>
class ShortList {
 public:
  explicit ShortList(size_t count) : long_(count > kMost ? count : 0) {}  // NOLINT(*-member-init): its user fills it

  T* data() { return long_.empty() ? short_.data() : long_.data(); }
  T& operator[](size_t index) { return data()[index]; }

 private:
  static constexpr size_t kMost = 128;
  std::array<T, kMost> short_;
  std::vector<T> long_;
};

}  // namespace detail

}  // namespace tenon
