// Scalar arithmetic as the ops define it. Integers wrap around, and nothing traps.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "tenon/sdk/dtype.hpp"

namespace tenon::sdk::scalar {

template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

template <class T>
T add(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) + static_cast<Wrapping<T>>(b));
}

template <class T>
T subtract(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) - static_cast<Wrapping<T>>(b));
}

template <class T>
T multiply(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
}

template <class T>
T negate(T a) {
  return static_cast<T>(-static_cast<Wrapping<T>>(a));
}

template <class T>
T absolute(T a) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::abs(a);
  } else {
    return a > 0 ? a : negate(a);
  }
}

// Integer division rounds toward zero.
template <class T>
T divide(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) invalid("integer division by zero");
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) return negate(a);
  }
  return static_cast<T>(a / b);
}

// The remainder with the sign of `a`, as in C.
template <class T>
T remainder(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return subtract(a, multiply(divide(a, b), b));
  } else {
    return std::fmod(a, b);
  }
}

// The remainder with the sign of `b`, as in Python.
template <class T>
T modulo(T a, T b) {
  const T rest = remainder(a, b);
  if constexpr (std::is_floating_point_v<T>) {
    if (rest == 0) return std::copysign(rest, b);
  }
  return rest != 0 && (rest > 0) != (b > 0) ? add(rest, b) : rest;
}

// These two give NaN if either argument is NaN.
template <class T>
T minimum(T a, T b) {
  return b < a || b != b ? b : a;  // NOLINT(misc-redundant-expression)
}

template <class T>
T maximum(T a, T b) {
  return b > a || b != b ? b : a;  // NOLINT(misc-redundant-expression)
}

// Exact when both are integers.
template <class T, class E>
T power(T base, E exponent) {
  if constexpr (std::is_integral_v<T> && std::is_integral_v<E>) {
    if (exponent >= 0) {
      T result = 1;
      for (; exponent != 0; exponent /= 2, base = multiply(base, base)) {
        if (exponent % 2 != 0) result = multiply(result, base);
      }
      return result;
    }
  }
  return convert<T>(std::pow(static_cast<double>(base), static_cast<double>(exponent)));
}

}  // namespace tenon::sdk::scalar
