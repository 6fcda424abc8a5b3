// Text handling that ignores the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::core {

std::string to_lower(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string quote(std::string_view text);

// A whole number in decimal, in hexadecimal after 0x, or written as a real such as 1e7. Leading zeros mean nothing.
std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// The end of a message about an unknown word: `; did you mean "x"?` if a choice is close, else the choices.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

bool is_utf8(std::string_view text);
std::string to_valid_utf8(std::string_view text);  // drops the bytes that aren't

// Turns a text file into UTF-8 with no byte-order mark and with \n line ends. Stray bytes pass through.
std::string decode_text_file(std::string_view bytes);

// It detects damage, not tampering, and is quick enough for a model's weights. Another build may give other values.
uint64_t checksum(std::string_view bytes);

// Sixteen digits, in lower case.
std::string hexadecimal(uint64_t number);
bool is_hexadecimal(std::string_view text);  // in lower case

}  // namespace tenon::core
