// Floats of 16 bits and fewer. Conversion to one rounds to the nearest value, and ties to even.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

#include "tenon/abi/base.h"

namespace tenon::sdk {

struct FloatFormat {
  enum class Specials {
    kInfinityAndNan,  // the code after the largest is infinity, and those above it are NaN
    kNan,             // the code after the largest is NaN
    kNanAsMinusZero,
    kNone,
  };

  int bits;
  int fraction_bits;
  int bias;
  int largest;  // the code of the largest finite value
  Specials specials;

  constexpr int sign_bit() const { return 1 << (bits - 1); }

  float decode(int code) const {
    const int magnitude = code & (sign_bit() - 1);
    const int steps = std::max((magnitude >> fraction_bits) - 1, 0);
    float value =
        std::ldexp(static_cast<float>(magnitude - (steps << fraction_bits)), 1 - bias + steps - fraction_bits);
    if (magnitude > largest || (specials == Specials::kNanAsMinusZero && code == sign_bit())) {
      const bool is_infinite = specials == Specials::kInfinityAndNan && magnitude == largest + 1;
      value = is_infinite ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
    }
    return (code & sign_bit()) != 0 ? -value : value;
  }

  // Beyond the largest value the result is that, with `saturates`, and otherwise infinity or NaN if there is one.
  int encode(double value, bool saturates) const {
    const int sign = std::signbit(value) ? sign_bit() : 0;
    const bool has_one_zero = specials == Specials::kNanAsMinusZero;
    if (std::isnan(value)) return has_one_zero || specials == Specials::kNone ? sign_bit() : sign | (sign_bit() - 1);
    int magnitude = std::isinf(value) ? largest + 1 : 0;
    if (std::isfinite(value) && value != 0) {
      const int exponent = std::max(std::ilogb(value), 1 - bias);
      const double units = std::ldexp(std::abs(value), fraction_bits - exponent);
      magnitude = ((exponent - 1 + bias) << fraction_bits) + static_cast<int>(units - std::remainder(units, 1));
    }
    magnitude = std::min(magnitude, saturates || specials == Specials::kNone ? largest : largest + 1);
    return has_one_zero && magnitude == 0 ? 0 : sign | magnitude;
  }
};

constexpr FloatFormat float_format(tenon_dtype dtype) {
  using enum FloatFormat::Specials;
  switch (dtype) {
    case TENON_F16: return {16, 10, 15, 0x7bff, kInfinityAndNan};
    case TENON_BF16: return {16, 7, 127, 0x7f7f, kInfinityAndNan};
    case TENON_F8E4M3FN: return {8, 3, 7, 0x7e, kNan};
    case TENON_F8E4M3FNUZ: return {8, 3, 8, 0x7f, kNanAsMinusZero};
    case TENON_F8E5M2: return {8, 2, 15, 0x7b, kInfinityAndNan};
    case TENON_F8E5M2FNUZ: return {8, 2, 16, 0x7f, kNanAsMinusZero};
    default: return {4, 1, 1, 7, kNone};
  }
}

// An f8e8m0 is a power of two, with no sign and no zero. `rounding` is up, down or nearest.
inline uint8_t encode_exponent(double value, bool saturates, std::string_view rounding) {
  constexpr int kNan = 255;
  if (std::isnan(value)) return kNan;
  int exponent = 0;
  const double fraction = std::frexp(std::clamp(std::abs(value), 0x1p-200, 0x1p200), &exponent);
  const int code =
      exponent + 126 + ((rounding == "up" && fraction > 0.5) || (rounding == "nearest" && fraction >= 0.75));
  return static_cast<uint8_t>(saturates ? std::clamp(code, 0, kNan - 1) : code < 0 ? kNan : std::min(code, kNan));
}

inline float decode_exponent(uint8_t code) {
  return code == 255 ? std::numeric_limits<float>::quiet_NaN() : std::ldexp(1.0F, code - 127);
}

// Whole models come in these two types, so their conversions with f32 have quick paths.
struct F16 {
  uint16_t bits;

  static F16 from(double value) { return {static_cast<uint16_t>(float_format(TENON_F16).encode(value, false))}; }
  static F16 from(float value) {
    const auto word = std::bit_cast<uint32_t>(value);
    const uint32_t magnitude = word & 0x7fffffff;
    if (magnitude != 0 && (magnitude < 0x38800000 || magnitude >= 0x47800000)) return from(static_cast<double>(value));
    const uint32_t rounded = magnitude == 0 ? 0 : (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13;
    return {static_cast<uint16_t>((word >> 16 & 0x8000) | rounded)};
  }

  float to_float() const {
    const uint32_t magnitude = bits & 0x7fffU;
    const uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000 : 0x38000000);
    const uint32_t word =
        magnitude < 0x400 ? std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F) : normal;
    return std::bit_cast<float>(word | (bits & 0x8000U) << 16);
  }
};

struct BF16 {
  uint16_t bits;

  static BF16 from(double value) { return {static_cast<uint16_t>(float_format(TENON_BF16).encode(value, false))}; }
  static BF16 from(float value) {
    const auto word = std::bit_cast<uint32_t>(value);
    return {static_cast<uint16_t>(std::isnan(value) ? word >> 16 | 0x40 : (word + 0x7fff + (word >> 16 & 1)) >> 16)};
  }

  float to_float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

}  // namespace tenon::sdk
