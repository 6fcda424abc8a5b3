#include <png.h>

#include "toolkit/formats/picture_files.hpp"

namespace tenon::toolkit {
namespace {

constexpr int64_t kWidest = 1'000'000;

// libpng's simple reader would apply a gamma to 16-bit files, which the tools that train models don't. The full one
// leaves by longjmp, so no function between decode() and it has anything to destroy.
class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, give_up, [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  void decode(int64_t most_pixels, Picture& picture) {
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)) != 0) refuse("the PNG ", problem_);
    png_set_read_fn(png_, this, read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Compressed text and profiles may be of any size.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, reinterpret_cast<png_const_bytep>("zTXt\0iTXt\0iCCP"), 3);
    png_read_info(png_, info_);
    picture.allocate(png_get_image_width(png_, info_), png_get_image_height(png_, info_), most_pixels);
    // libpng clears a row's worth of memory before it sees any of the pixels.
    if (picture.width > kWidest) refuse("the PNG is ", picture.width, " pixels wide, and the limit is ", kWidest);
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
    for (int passes = png_set_interlace_handling(png_); passes > 0; --passes) {
      for (int64_t y = 0; y < picture.height; ++y) png_read_row(png_, picture.row(y), nullptr);
    }
    png_read_end(png_, info_);
    png_uint_32 length = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(png_, info_, &length, &exif) != 0)
      picture.orientation = exif_orientation({reinterpret_cast<const char*>(exif), length});
  }

 private:
  [[noreturn]] static void give_up(png_structp png, const char* text) {
    std::string& problem = static_cast<PngDecoder*>(png_get_error_ptr(png))->problem_;
    if (problem.empty()) problem.append("can't be read: ").append(text);
    png_longjmp(png, 1);
  }

  static void read(png_structp png, png_bytep to, size_t bytes) {
    auto* self = static_cast<PngDecoder*>(png_get_io_ptr(png));
    if (bytes > self->rest_.size()) {
      self->problem_ = "is cut short";
      png_longjmp(png, 1);
    }
    self->rest_.remove_prefix(self->rest_.copy(reinterpret_cast<char*>(to), bytes));
  }

  std::string_view rest_;
  std::string problem_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Picture decode_png(std::string_view bytes, int64_t most_pixels) {
  Picture picture;
  PngDecoder(bytes).decode(most_pixels, picture);
  return picture;
}

std::string encode_png(const Picture& picture) {
  const std::span all(picture.row(0), picture.row(picture.height));
  bool is_opaque = true;
  bool is_grey = true;
  for (size_t at = 0; at < all.size(); at += 4) {
    is_opaque = is_opaque && all[at + 3] == 255;
    is_grey = is_grey && all[at] == all[at + 1] && all[at] == all[at + 2];
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width),
                  .height = static_cast<png_uint_32>(picture.height),
                  .format = (is_grey ? 0 : PNG_FORMAT_FLAG_COLOR) | (is_opaque ? 0 : PNG_FORMAT_FLAG_ALPHA)};
  std::vector<uint8_t> samples;
  for (size_t at = 0; at < all.size(); ++at) {
    if (at % 4 == 0 || (at % 4 == 3 ? !is_opaque : !is_grey)) samples.push_back(all[at]);
  }
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0)
    refuse("can't make a PNG: ", image.message);
  bytes.resize(size);
  return bytes;
}

}  // namespace tenon::toolkit
