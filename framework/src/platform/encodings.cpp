#include "platform/encodings.hpp"

#include <boost/locale/utf.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace tenon::core {
namespace {

namespace utf = boost::locale::utf;

enum class Encoding { kUtf8, kUtf16Little, kUtf16Big, kLatin1 };

Encoding encoding_of(std::string_view name) {
  if (name == "utf-8" || name == "utf8") return Encoding::kUtf8;
  if (name == "utf-16" || name == "utf-16le") return Encoding::kUtf16Little;
  if (name == "utf-16be") return Encoding::kUtf16Big;
  if (name == "latin1" || name == "latin-1" || name == "iso-8859-1") return Encoding::kLatin1;
  unsupported("there is no encoding ", quote(name), "; expected one of utf-8, utf-16, utf-16le, utf-16be, latin1");
}

// Calls `take(character, byte)`.
template <class Unit, class Take>
void read_characters(std::basic_string_view<Unit> units, const Take& take) {
  for (auto next = units.begin(); next != units.end();) {
    const size_t byte = static_cast<size_t>(next - units.begin()) * sizeof(Unit);
    const utf::code_point character = utf::utf_traits<Unit>::decode(next, units.end());
    if (character == utf::illegal || character == utf::incomplete)
      invalid("the text is not valid UTF-", 8 * sizeof(Unit), ", at byte ", byte);
    take(character, byte);
  }
}

}  // namespace

void require_utf8(std::string_view text) {
  read_characters(text, [](utf::code_point /*character*/, size_t /*byte*/) {});
}

std::string encode_text(std::string_view encoding, std::string_view text) {
  const Encoding to = encoding_of(encoding);
  std::string bytes;
  read_characters(text, [&](utf::code_point character, size_t byte) {
    if (to == Encoding::kUtf8) {
      utf::utf_traits<char>::encode(character, std::back_inserter(bytes));
    } else if (to == Encoding::kLatin1) {
      if (character > 0xff) invalid("Latin-1 lacks the character at byte ", byte);
      bytes += static_cast<char>(character);
    } else {
      std::u16string units;
      utf::utf_traits<char16_t>::encode(character, std::back_inserter(units));
      const int first = to == Encoding::kUtf16Big ? 8 : 0;
      for (const char16_t unit : units)
        bytes += {static_cast<char>(unit >> first), static_cast<char>(unit >> (8 - first))};
    }
  });
  return bytes;
}

std::string decode_text(std::string_view encoding, std::string_view bytes) {
  const Encoding from = encoding_of(encoding);
  std::string text;
  const auto append = [&](utf::code_point character, size_t /*byte*/) {
    utf::utf_traits<char>::encode(character, std::back_inserter(text));
  };
  if (from == Encoding::kUtf8) {
    read_characters(bytes, append);
  } else if (from == Encoding::kLatin1) {
    for (const char byte : bytes) append(static_cast<uint8_t>(byte), 0);
  } else {
    if (bytes.size() % 2 != 0) invalid("the text is not valid UTF-16, at byte ", bytes.size() - 1);
    const size_t high = from == Encoding::kUtf16Big ? 0 : 1;
    std::u16string units;
    for (size_t i = 0; i < bytes.size(); i += 2)
      units +=
          static_cast<char16_t>(static_cast<uint8_t>(bytes[i + high]) << 8 | static_cast<uint8_t>(bytes[i + 1 - high]));
    read_characters(std::u16string_view(units), append);
  }
  return text;
}

}  // namespace tenon::core
