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
#include "tenon/sdk/floats.hpp"

namespace tenon::sdk {

enum class DtypeKind { kNone, kBool, kUnsigned, kSigned, kFloat, kComplex, kString };

struct DtypeInfo {
  tenon_dtype dtype;
  const char* name;
  size_t size;  // in memory
  DtypeKind kind;
  int small_bits = 0;  // of a type that is only stored and cast: the 8-bit floats, and all that have fewer bits
};

// By number.
inline constexpr std::array<DtypeInfo, 26> kDtypes{{
    {TENON_F32, "f32", 4, DtypeKind::kFloat},
    {TENON_U8, "u8", 1, DtypeKind::kUnsigned},
    {TENON_I8, "i8", 1, DtypeKind::kSigned},
    {TENON_U16, "u16", 2, DtypeKind::kUnsigned},
    {TENON_I16, "i16", 2, DtypeKind::kSigned},
    {TENON_I32, "i32", 4, DtypeKind::kSigned},
    {TENON_I64, "i64", 8, DtypeKind::kSigned},
    {TENON_STRING, "string", sizeof(tenon_string), DtypeKind::kString},
    {TENON_BOOL, "bool", 1, DtypeKind::kBool},
    {TENON_F16, "f16", 2, DtypeKind::kFloat},
    {TENON_F64, "f64", 8, DtypeKind::kFloat},
    {TENON_U32, "u32", 4, DtypeKind::kUnsigned},
    {TENON_U64, "u64", 8, DtypeKind::kUnsigned},
    {TENON_C64, "c64", 8, DtypeKind::kComplex},
    {TENON_C128, "c128", 16, DtypeKind::kComplex},
    {TENON_BF16, "bf16", 2, DtypeKind::kFloat},
    {TENON_F8E4M3FN, "f8e4m3fn", 1, DtypeKind::kFloat, 8},
    {TENON_F8E4M3FNUZ, "f8e4m3fnuz", 1, DtypeKind::kFloat, 8},
    {TENON_F8E5M2, "f8e5m2", 1, DtypeKind::kFloat, 8},
    {TENON_F8E5M2FNUZ, "f8e5m2fnuz", 1, DtypeKind::kFloat, 8},
    {TENON_U4, "u4", 1, DtypeKind::kUnsigned, 4},
    {TENON_I4, "i4", 1, DtypeKind::kSigned, 4},
    {TENON_F4E2M1, "f4e2m1", 1, DtypeKind::kFloat, 4},
    {TENON_F8E8M0, "f8e8m0", 1, DtypeKind::kFloat, 8},
    {TENON_U2, "u2", 1, DtypeKind::kUnsigned, 2},
    {TENON_I2, "i2", 1, DtypeKind::kSigned, 2},
}};

constexpr DtypeInfo dtype_info(tenon_dtype dtype) {
  if (dtype < 1 || dtype > std::ssize(kDtypes)) return {TENON_DTYPE_NONE, "unknown", 0, DtypeKind::kNone};
  return kDtypes[static_cast<size_t>(dtype - 1)];
}
constexpr const char* dtype_name(tenon_dtype dtype) { return dtype_info(dtype).name; }
constexpr size_t dtype_size(tenon_dtype dtype) { return dtype_info(dtype).size; }
constexpr size_t dtype_alignment(tenon_dtype dtype) { return std::clamp<size_t>(dtype_size(dtype), 1, 8); }
constexpr bool is_small(tenon_dtype dtype) { return dtype_info(dtype).small_bits != 0; }
constexpr int dtype_bits(tenon_dtype dtype) {
  return is_small(dtype) ? dtype_info(dtype).small_bits : 8 * static_cast<int>(dtype_size(dtype));
}
constexpr bool is_float(tenon_dtype dtype) { return dtype_info(dtype).kind == DtypeKind::kFloat; }
constexpr bool is_half(tenon_dtype dtype) { return dtype == TENON_F16 || dtype == TENON_BF16; }
constexpr bool is_signed(tenon_dtype dtype) { return dtype_info(dtype).kind == DtypeKind::kSigned; }
constexpr bool is_integer(tenon_dtype dtype) {
  return is_signed(dtype) || dtype_info(dtype).kind == DtypeKind::kUnsigned;
}
constexpr bool is_complex(tenon_dtype dtype) { return dtype_info(dtype).kind == DtypeKind::kComplex; }

// Whether an element is one number, which load_as and store_as can reach.
constexpr bool is_scalar(tenon_dtype dtype) { return dtype == TENON_BOOL || is_integer(dtype) || is_float(dtype); }

// The narrowest type that holds every value of both, as in NumPy: f64 stands in where there is none.
constexpr tenon_dtype promote(tenon_dtype a, tenon_dtype b) {
  const auto holds = [](tenon_dtype wide, tenon_dtype narrow) {
    if (wide == narrow || narrow == TENON_BOOL) return true;
    const auto part_bits = [](tenon_dtype dtype) { return dtype_bits(dtype) / (is_complex(dtype) ? 2 : 1); };
    const int spare = part_bits(wide) - part_bits(narrow);
    if (dtype_info(wide).kind < dtype_info(narrow).kind || is_small(wide)) return false;
    return spare > 0 || (spare == 0 && is_complex(wide) && is_float(narrow));
  };
  if (holds(a, b) || holds(b, a)) return holds(a, b) ? a : b;
  for (const tenon_dtype wide : {TENON_I8, TENON_I16, TENON_I32, TENON_I64, TENON_F16, TENON_F32, TENON_C64}) {
    if (holds(wide, a) && holds(wide, b) && (wide != TENON_C64 || is_complex(a) || is_complex(b))) return wide;
  }
  return is_complex(a) || is_complex(b) ? TENON_C128 : TENON_F64;
}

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
    return To::from(static_cast<std::conditional_t<std::is_same_v<From, float>, float, double>>(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    return value >= static_cast<From>(Limits::max()) ? Limits::max() : static_cast<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

// Calls `visitor(T{})` with the C++ type that holds `dtype`, which is a scalar and not small.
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
    default: unsupported(dtype_name(dtype), " is not supported");
  }
}

// Element `index` of an array at any alignment.
template <class T>
T load(const void* data, size_t index) {
  T value{};
  std::memcpy(&value, static_cast<const char*>(data) + index * sizeof(T), sizeof(T));
  return value;
}

inline float decode_small(tenon_dtype dtype, uint8_t byte) {
  const int bits = dtype_bits(dtype);
  const int code = byte & ((1 << bits) - 1);
  if (is_integer(dtype))
    return static_cast<float>(is_signed(dtype) && code >> (bits - 1) != 0 ? code - (1 << bits) : code);
  return dtype == TENON_F8E8M0 ? decode_exponent(byte) : float_format(dtype).decode(code);
}

// The last two are Cast's attributes. An integer wraps around.
inline uint8_t encode_small(tenon_dtype dtype, double value, bool saturates = true, std::string_view rounding = "up") {
  if (is_integer(dtype)) return static_cast<uint8_t>(convert<int64_t>(value) & ((1 << dtype_bits(dtype)) - 1));
  if (dtype == TENON_F8E8M0) return encode_exponent(value, saturates, rounding);
  return static_cast<uint8_t>(float_format(dtype).encode(value, saturates));
}

template <class To>
To load_as(tenon_dtype dtype, const void* data, size_t index) {
  if (is_small(dtype)) return convert<To>(decode_small(dtype, load<uint8_t>(data, index)));
  return visit_dtype(dtype, [&]<class T>(T) { return convert<To>(load<T>(data, index)); });
}

template <class From>
void store_as(tenon_dtype dtype, void* data, size_t index, From value) {
  const auto store = [&](auto element) {
    std::memcpy(static_cast<char*>(data) + index * sizeof(element), &element, sizeof(element));
  };
  if (is_small(dtype)) return store(encode_small(dtype, convert<double>(value)));
  visit_dtype(dtype, [&]<class T>(T) { store(convert<T>(value)); });
}

}  // namespace tenon::sdk
