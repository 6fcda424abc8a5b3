// Numbers from text. The locale has no say.
#pragma once

#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#if defined(__APPLE__)
#include <xlocale.h>
#endif

namespace tenon::sdk {

// Takes what std::from_chars does, and only if that is the whole text.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// libc++ has from_chars for reals only from version 20, and Apple's only from macOS 26.
#if defined(_LIBCPP_VERSION) && !defined(_WIN32)
template <>
inline std::optional<double> parse_number<double>(std::string_view text) {
  static const locale_t kPlain = ::newlocale(LC_ALL_MASK, "C", nullptr);
  // strtod also takes leading space, a plus sign and hexadecimal.
  if (text.empty() || text[0] <= ' ' || text[0] == '+' || text.find_first_of("xX") != std::string_view::npos)
    return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const double number = ::strtod_l(terminated.c_str(), &end, kPlain);
  const bool is_out_of_range = errno == ERANGE && (number == 0 || std::isinf(number));
  return !is_out_of_range && end == terminated.c_str() + terminated.size() ? std::optional(number) : std::nullopt;
}
#endif

}  // namespace tenon::sdk
