// Element types: their names and sizes, the C++ types that hold them, and conversion between them.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "tenon/abi/base.h"
#include "tenon/sdk/error.hpp"

namespace tenon::sdk {

struct DtypeInfo {
  tenon_dtype dtype;
  const char* name;
  size_t size;
};

inline constexpr std::array<DtypeInfo, 13> kDtypes{{
    {TENON_F32, "f32", 4},
    {TENON_I64, "i64", 8},
    {TENON_I32, "i32", 4},
    {TENON_BOOL, "bool", 1},
    {TENON_F16, "f16", 2},
    {TENON_BF16, "bf16", 2},
    {TENON_F64, "f64", 8},
    {TENON_I8, "i8", 1},
    {TENON_I16, "i16", 2},
    {TENON_U8, "u8", 1},
    {TENON_U16, "u16", 2},
    {TENON_U32, "u32", 4},
    {TENON_U64, "u64", 8},
}};

constexpr DtypeInfo dtype_info(tenon_dtype dtype) {
  for (const DtypeInfo& info : kDtypes) {
    if (info.dtype == dtype) return info;
  }
  return {TENON_DTYPE_NONE, "unknown", 0};
}
constexpr const char* dtype_name(tenon_dtype dtype) { return dtype_info(dtype).name; }
constexpr size_t dtype_size(tenon_dtype dtype) { return dtype_info(dtype).size; }
constexpr bool is_float(tenon_dtype dtype) {
  return dtype == TENON_F32 || dtype == TENON_F64 || dtype == TENON_F16 || dtype == TENON_BF16;
}

// A 16-bit float with `ExponentBits` of exponent. Conversion to it rounds to the nearest value, and ties to even.
template <int ExponentBits>
struct Float16 {
  static constexpr int kFractionBits = 15 - ExponentBits;
  static constexpr int kMinExponent = 2 - (1 << (ExponentBits - 1));
  static constexpr int kInfinity = ((1 << ExponentBits) - 1) << kFractionBits;
  uint16_t bits;

  static Float16 from(double value) {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    int magnitude = 0;
    if (std::isnan(value)) {
      magnitude = kInfinity | (1 << (kFractionBits - 1));
    } else if (std::isinf(value)) {
      magnitude = kInfinity;
    } else if (value != 0) {
      const int exponent = std::max(std::ilogb(value), kMinExponent);
      const auto units = static_cast<int>(std::nearbyint(std::ldexp(std::abs(value), kFractionBits - exponent)));
      magnitude = std::min(((exponent - kMinExponent) << kFractionBits) + units, kInfinity);
    }
    return {static_cast<uint16_t>(sign | magnitude)};
  }

  float to_float() const {
    const int magnitude = bits & 0x7fff;
    const int steps = std::max((magnitude >> kFractionBits) - 1, 0);
    float value =
        std::ldexp(static_cast<float>(magnitude - (steps << kFractionBits)), kMinExponent + steps - kFractionBits);
    if (magnitude == kInfinity) value = std::numeric_limits<float>::infinity();
    if (magnitude > kInfinity) value = std::numeric_limits<float>::quiet_NaN();
    return (bits & 0x8000) != 0 ? -value : value;
  }
};
using F16 = Float16<5>;
using BF16 = Float16<8>;

// A bool element. Unlike C++'s own, any byte is a defined value.
struct Bool {
  uint8_t byte;
};

// ONNX's Cast. Where that is undefined, a float beyond an integer's range saturates and NaN becomes 0.
template <class To, class From>
To convert(From value) {
  if constexpr (std::is_same_v<From, Bool>) {
    return convert<To>(static_cast<uint8_t>(value.byte != 0));
  } else if constexpr (std::is_class_v<From>) {
    return convert<To>(value.to_float());
  } else if constexpr (std::is_same_v<To, Bool>) {
    return {value != 0};
  } else if constexpr (std::is_class_v<To>) {
    return To::from(static_cast<double>(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

// Calls `visitor(T{})` with the C++ type that holds `dtype`.
template <class Visitor>
decltype(auto) visit_dtype(tenon_dtype dtype, const Visitor& visitor) {
  switch (dtype) {
    case TENON_F32: return visitor(float{});
    case TENON_F64: return visitor(double{});
    case TENON_F16: return visitor(F16{});
    case TENON_BF16: return visitor(BF16{});
    case TENON_BOOL: return visitor(Bool{});
    case TENON_I8: return visitor(int8_t{});
    case TENON_I16: return visitor(int16_t{});
    case TENON_I32: return visitor(int32_t{});
    case TENON_I64: return visitor(int64_t{});
    case TENON_U8: return visitor(uint8_t{});
    case TENON_U16: return visitor(uint16_t{});
    case TENON_U32: return visitor(uint32_t{});
    case TENON_U64: return visitor(uint64_t{});
    default: unsupported("element type ", dtype, " is not supported");
  }
}

// Element `index` of an array at any alignment.
template <class T>
T load(const void* data, size_t index) {
  T value{};
  std::memcpy(&value, static_cast<const char*>(data) + index * sizeof(T), sizeof(T));
  return value;
}

template <class To>
To load_as(tenon_dtype dtype, const void* data, size_t index) {
  return visit_dtype(dtype, [&]<class T>(T) { return convert<To>(load<T>(data, index)); });
}

template <class From>
void store_as(tenon_dtype dtype, void* data, size_t index, From value) {
  visit_dtype(dtype, [&]<class T>(T) {
    const T element = convert<T>(value);
    std::memcpy(static_cast<char*>(data) + index * sizeof(T), &element, sizeof(T));
  });
}

}  // namespace tenon::sdk
