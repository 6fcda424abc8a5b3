// The elements of string tensors.
#pragma once

#include <string>
#include <string_view>

#include "tenon/abi/base.h"
#include "tenon/sdk/error.hpp"

namespace tenon::sdk {

inline std::string_view text_of(tenon_string element) { return {element.data, element.bytes}; }
inline tenon_string string_of(std::string_view text) { return {text.data(), text.size()}; }

// The code points of element `index` of a tensor. Throws, and names the element, unless it is UTF-8.
inline std::u32string decode_utf8(tenon_string element, int64_t index) {
  const std::string_view text = text_of(element);
  std::u32string points;
  for (size_t at = 0; at < text.size();) {
    const auto byte = [&](size_t offset) {
      return at + offset < text.size() ? static_cast<uint8_t>(text[at + offset]) : 0U;
    };
    const size_t more = byte(0) >= 0xf0 ? 3 : byte(0) >= 0xe0 ? 2 : byte(0) >= 0xc0 ? 1 : 0;
    char32_t point = more == 0 ? byte(0) : byte(0) & (0x3fU >> more);
    bool is_valid = byte(0) < 0x80 || (more != 0 && byte(0) < 0xf8);
    for (size_t i = 1; i <= more; ++i) {
      is_valid &= byte(i) >> 6 == 2;
      point = point << 6 | (byte(i) & 0x3f);
    }
    constexpr std::array<char32_t, 4> kLeast{0, 0x80, 0x800, 0x10000};
    if (!is_valid || point < kLeast.at(more) || point > 0x10ffff || point >> 11 == 0x1b)
      invalid("element ", index, " is not UTF-8, at byte ", at);
    points += point;
    at += 1 + more;
  }
  return points;
}

inline std::string encode_utf8(std::u32string_view points) {
  std::string text;
  for (const char32_t point : points) {
    const int more = point >= 0x10000 ? 3 : point >= 0x800 ? 2 : point >= 0x80 ? 1 : 0;
    text += static_cast<char>((more == 0 ? 0 : 0xff80U >> more) | point >> (6 * more));
    for (int i = more; i-- > 0;) text += static_cast<char>(0x80 | (point >> (6 * i) & 0x3f));
  }
  return text;
}

}  // namespace tenon::sdk
