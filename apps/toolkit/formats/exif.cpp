#include "toolkit/formats/picture_files.hpp"

namespace tenon::toolkit {

// The block is a TIFF file, whose first directory has entries of 12 bytes: a tag, a type, a count and a value.
int exif_orientation(std::string_view block) {
  constexpr uint64_t kOrientationTag = 0x112;
  constexpr uint64_t kLongType = 4;
  const bool is_big_endian = block.starts_with("MM");
  const auto number = [&](uint64_t at, size_t bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes && at + bytes <= block.size(); ++i)
      value = value << 8 | static_cast<uint8_t>(block[at + (is_big_endian ? i : bytes - 1 - i)]);
    return value;
  };
  const uint64_t directory = number(4, 4);
  for (uint64_t i = 0; i < number(directory, 2); ++i) {
    const uint64_t entry = directory + 2 + 12 * i;
    if (number(entry, 2) != kOrientationTag) continue;
    const uint64_t value = number(entry + 8, number(entry + 2, 2) == kLongType ? 4 : 2);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

}  // namespace tenon::toolkit
