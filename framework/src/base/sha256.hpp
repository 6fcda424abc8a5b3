// SHA-256, as FIPS 180-4 defines it. A crypto library would be a large dependency for every app, for one checksum.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tenon::core {

class Sha256 {
 public:
  Sha256();

  void add(std::string_view bytes);

  // In lower-case hexadecimal. Nothing may be added afterwards.
  std::string finish();

 private:
  void compress();

  std::array<uint32_t, 8> state_{};
  std::array<char, 64> block_{};
  uint64_t length_ = 0;
};

}  // namespace tenon::core
