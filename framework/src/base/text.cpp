#include "base/text.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "tenon/sdk/numbers.hpp"

namespace tenon::core {
namespace {

std::optional<int64_t> parse_hexadecimal(std::string_view text) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, 16);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string_view without_plus(std::string_view text) {
  text = trim(text);
  return text.starts_with('+') ? text.substr(1) : text;
}

// Two letters that have changed places count as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::vector<size_t>, 3> rows;
  rows.fill(std::vector<size_t>(b.size() + 1));
  auto& [older, above, row] = rows;
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    std::ranges::rotate(rows, rows.begin() + 1);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const auto high = static_cast<uint8_t>(bytes[big_endian ? i : i + 1]);
    const auto low = static_cast<uint8_t>(bytes[big_endian ? i + 1 : i]);
    units.push_back(static_cast<char16_t>(high << 8 | low));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    parts.emplace_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string quote(std::string_view text) { return concat('"', text, '"'); }

std::optional<int64_t> parse_integer(std::string_view text) {
  const std::string_view digits = without_plus(text);
  if (digits.starts_with("0x") || digits.starts_with("0X")) return parse_hexadecimal(digits.substr(2));
  if (const auto exact = sdk::parse_number<int64_t>(digits)) return exact;
  const std::optional<double> real = parse_real(text);
  if (!real || *real != std::trunc(*real) || std::abs(*real) > 0x1p53) return std::nullopt;
  // In much of the world 10.000 is ten thousand.
  if (digits.ends_with(".000")) return std::nullopt;
  return static_cast<int64_t>(*real);
}

std::optional<double> parse_real(std::string_view text) { return sdk::parse_number<double>(without_plus(text)); }

std::string suggest(std::string_view word, const std::vector<std::string>& choices) {
  constexpr size_t kMostListed = 32;
  const std::string* best = nullptr;
  size_t best_distance = std::max<size_t>(word.size() / 3, word.size() > 3 ? 2 : 1) + 1;
  for (const std::string& choice : choices) {
    const size_t distance = edit_distance(to_lower(word), to_lower(choice));
    if (distance < best_distance) {
      best = &choice;
      best_distance = distance;
    }
  }
  if (best != nullptr) return concat("; did you mean ", quote(*best), "?");
  if (choices.empty() || choices.size() > kMostListed) return "";
  return concat(choices.size() == 1 ? "; expected " : "; expected one of ", join(choices, ", "));
}

std::string to_valid_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

bool is_utf8(std::string_view text) { return to_valid_utf8(text) == text; }

std::string decode_text_file(std::string_view bytes) {
  std::string text(bytes);
  if (bytes.size() >= 2) {
    const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes[0] == '\0';
    if (big_endian || bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') text = from_utf16(bytes, big_endian);
  }
  std::string result;
  for (size_t i = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    result += text[i] == '\r' ? '\n' : text[i];
  }
  return result;
}

uint64_t checksum(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

std::string hexadecimal(uint64_t number) {
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[number >> shift & 15];
  return digits;
}

bool is_hexadecimal(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace tenon::core
