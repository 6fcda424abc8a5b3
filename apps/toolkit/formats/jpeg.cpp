#include <csetjmp>
#include <cstdio>
// These need the one above.
#include <jpeglib.h>
// And this needs that.
#include <jerror.h>

#include "toolkit/formats/picture_files.hpp"

namespace tenon::toolkit {
namespace {

// Each scan of a progressive file is a pass over the whole picture. Encoders write about ten.
constexpr int kMostScans = 100;

// libjpeg leaves by longjmp, so no function between decode() and it has anything to destroy.
class JpegDecoder {
 public:
  JpegDecoder() {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = [](j_common_ptr info, int level) {
      // For any other warning it would make up the pixels that are missing.
      const int code = info->err->msg_code;
      if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
          code != JWRN_NOT_SEQUENTIAL)
        give_up(info);
    };
    progress_.progress_monitor = [](j_common_ptr info) {
      if (static_cast<JpegDecoder*>(info->client_data)->info_.input_scan_number > kMostScans) give_up(info);
    };
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&info_); }

  void decode(std::string_view bytes, int64_t most_pixels, Picture& picture) {
    if (setjmp(way_out_) != 0) explain();
    jpeg_create_decompress(&info_);
    info_.progress = &progress_;
    jpeg_mem_src(&info_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&info_, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&info_, TRUE);
    picture.allocate(info_.image_width, info_.image_height, most_pixels);
    picture.orientation = orientation();
    info_.out_color_space = info_.num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(&info_);
    while (info_.output_scanline < info_.output_height) {
      JSAMPROW row = picture.row(info_.output_scanline);
      jpeg_read_scanlines(&info_, &row, 1);
      if (info_.out_color_space == JCS_CMYK) inks_to_light(row, picture.width);
    }
  }

 private:
  [[noreturn]] static void give_up(j_common_ptr info) {
    std::longjmp(static_cast<JpegDecoder*>(info->client_data)->way_out_, 1);
  }

  [[noreturn]] void explain() {
    if (info_.input_scan_number > kMostScans) refuse("the JPEG has over ", kMostScans, " scans");
    if (errors_.msg_code == JWRN_JPEG_EOF) refuse("the JPEG is cut short");
    std::array<char, JMSG_LENGTH_MAX> text{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), text.data());
    refuse("the JPEG can't be read: ", text.data());
  }

  int orientation() const {
    constexpr std::string_view kHeading("Exif\0\0", 6);
    for (jpeg_saved_marker_ptr marker = info_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (data.starts_with(kHeading)) return exif_orientation(data.substr(kHeading.size()));
    }
    return 1;
  }

  // Programs follow Photoshop in storing each ink inverted.
  static void inks_to_light(uint8_t* pixel, int64_t count) {
    for (; count > 0; --count, pixel += 4) {
      for (int c = 0; c < 3; ++c) pixel[c] = static_cast<uint8_t>((pixel[c] * pixel[3] + 127) / 255);
      pixel[3] = 255;
    }
  }

  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf way_out_{};
};

}  // namespace

Picture decode_jpeg(std::string_view bytes, int64_t most_pixels) {
  Picture picture;
  JpegDecoder().decode(bytes, most_pixels, picture);
  return picture;
}

}  // namespace tenon::toolkit
