// JPEG and PNG files. Errors don't name the file.
#pragma once

#include "toolkit/text.hpp"

namespace tenon::toolkit {

inline constexpr int64_t kMostPixels = 250'000'000;

struct Picture {
  // Its pixels are left unwritten, so a file that only claims to be large costs nothing. Throws past `most_pixels`.
  void allocate(int64_t columns, int64_t rows, int64_t most_pixels = kMostPixels) {
    if (columns * rows > most_pixels)
      refuse("the picture has ", columns, 'x', rows, " pixels, and the limit is ", most_pixels / 1'000'000, " million");
    width = columns;
    height = rows;
    pixels.reset(new uint8_t[static_cast<size_t>(4 * columns * rows)]);
  }
  uint8_t* row(int64_t y) const { return pixels.get() + 4 * width * y; }

  int64_t width = 0;  // as it is stored
  int64_t height = 0;
  std::unique_ptr<uint8_t[]> pixels;  // red, green, blue and alpha
  int orientation = 1;                // as EXIF numbers them, from 1 to 8
};

Picture decode_jpeg(std::string_view bytes, int64_t most_pixels = kMostPixels);
Picture decode_png(std::string_view bytes, int64_t most_pixels = kMostPixels);
std::string encode_png(const Picture& picture);

// From an EXIF block, without its "Exif" heading. 1, which is upright, if it has none or is damaged.
int exif_orientation(std::string_view block);

}  // namespace tenon::toolkit
