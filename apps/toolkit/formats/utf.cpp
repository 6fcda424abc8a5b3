#include "toolkit/formats/utf.hpp"

#include <boost/locale/encoding_utf.hpp>

namespace tenon::toolkit {

std::string as_utf8(const std::string& bytes) {
  const bool is_big_endian = bytes.starts_with("\xFE\xFF");
  if (!is_big_endian && !bytes.starts_with("\xFF\xFE")) return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  std::u16string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto byte = [&](bool second) { return static_cast<uint8_t>(bytes[second ? i + 1 : i]); };
    text += static_cast<char16_t>(byte(is_big_endian) | byte(!is_big_endian) << 8);
  }
  return boost::locale::conv::utf_to_utf<char>(text);
}

}  // namespace tenon::toolkit
