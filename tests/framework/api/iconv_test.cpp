// Text against the C library's own converter, which Windows lacks.
#include <iconv.h>

#include "support/apps.hpp"

namespace tenon::test {
namespace {

std::string by_iconv(const char* from, const char* to, std::string given) {
  std::string made(given.size() * 4, '\0');
  iconv_t converter = iconv_open(to, from);
  char* in = given.data();
  char* out = made.data();
  size_t in_left = given.size();
  size_t out_left = made.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  EXPECT_EQ(in_left, 0U);
  return made.substr(0, made.size() - out_left);
}

TEST(Text, AgreesWithIconv) {
  std::mt19937 random(1);  // NOLINT(cert-*)
  for (const auto& [ours, theirs, end] : {std::tuple("UTF-8", "UTF-8", 0x110000U),
                                          {"utf-16", "UTF-16LE", 0x110000U},
                                          {"utf-16le", "UTF-16LE", 0x110000U},
                                          {"utf-16be", "UTF-16BE", 0x110000U},
                                          {"latin1", "ISO-8859-1", 0x100U}}) {
    for (size_t length = 0; length < 50; ++length) {
      std::wstring wide;
      while (wide.size() < length) {
        const auto character = static_cast<wchar_t>(random() % end >> random() % 12);
        if (character < 0xd800 || character > 0xdfff) wide += character;
      }
      const std::string text = by_iconv("WCHAR_T", "UTF-8", {reinterpret_cast<char*>(wide.data()), 4 * length});
      const std::string bytes = by_iconv("UTF-8", theirs, text);
      EXPECT_EQ(Platform().encode(ours, text), bytes) << ours;
      EXPECT_EQ(Platform().decode(ours, bytes), text) << ours;
    }
  }
}

}  // namespace
}  // namespace tenon::test
