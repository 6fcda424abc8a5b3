// Errors are exceptions inside C++, and a status with a message at the C boundary.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "tenon/abi/message.h"

namespace tenon::sdk {

class Error : public std::runtime_error {
 public:
  Error(tenon_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  tenon_status status() const { return status_; }

 private:
  tenon_status status_;
};

namespace detail {

template <class T>
void append_text(std::string& text, const T& part) {
  if constexpr (std::is_same_v<T, char> || std::is_convertible_v<const T&, std::string_view>) {
    text += part;
  } else if constexpr (std::is_arithmetic_v<T>) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
  } else {
    text += '[';
    for (const auto& item : part) {
      if (text.back() != '[') text += ',';
      append_text(text, item);
    }
    text += ']';
  }
}

}  // namespace detail

// Joins text, numbers and lists of numbers. The locale has no say.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (detail::append_text(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn]] void fail(tenon_status status, const Parts&... parts) {
  throw Error(status, concat(parts...));
}

template <class... Parts>
[[noreturn]] void invalid(const Parts&... parts) {
  fail(TENON_INVALID, parts...);
}

template <class... Parts>
[[noreturn]] void unsupported(const Parts&... parts) {
  fail(TENON_UNSUPPORTED, parts...);
}

// Runs `body`. An Error from it gains the prefix that `where()` returns, which is only computed then.
template <class Where, class Body>
decltype(auto) with_context(const Where& where, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    fail(error.status(), where(), ": ", error.what());
  }
}

// Runs `body`, and turns whatever it throws into a status and a call of `report(status, text)`.
template <class Body, class Report>
tenon_status catch_all(const Body& body, const Report& report) noexcept {
  const auto failed = [&](tenon_status status, const char* text) {
    report(status, text);
    return status;
  };
  try {
    body();
    return TENON_OK;
  } catch (const Error& error) {
    return failed(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return failed(TENON_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failed(TENON_FAILED, error.what());
  } catch (...) {
    return failed(TENON_FAILED, "unknown exception");
  }
}

// The body of a plugin's C function.
template <class Body>
tenon_status guard(tenon_message* message, const Body& body) noexcept {
  return catch_all(body, [message](tenon_status, const char* text) {
    const size_t length = std::min(std::strlen(text), message->capacity - 1);
    std::memcpy(message->text, text, length);
    message->text[length] = '\0';
  });
}

}  // namespace tenon::sdk
