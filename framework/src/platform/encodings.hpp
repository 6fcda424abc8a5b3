// Between UTF-8 and the other encodings that Tenon has. Errors name the byte.
#pragma once

#include <string>
#include <string_view>

namespace tenon::core {

void require_utf8(std::string_view text);

// `encoding` is in lower case.
std::string encode_text(std::string_view encoding, std::string_view text);
std::string decode_text(std::string_view encoding, std::string_view bytes);

}  // namespace tenon::core
