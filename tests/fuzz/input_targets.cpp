// What the command line and Studio read themselves: pictures, recordings, archives and typed values.
#include <zlib.h>

#include "fuzz/target.hpp"
#include "toolkit/formats/npz.hpp"
#include "toolkit/pictures.hpp"
#include "toolkit/sounds.hpp"
#include "toolkit/typed_values.hpp"

namespace tenon::fuzz {
namespace {

using namespace toolkit;

constexpr int64_t kSmallPicture = 1 << 16;

tenon_port port_of(tenon_dtype dtype, const Dims& dims) {
  return {sizeof(tenon_port), dtype, "x", {std::ssize(dims), dims.data()}, nullptr};
}

template <class Body>
bool is_accepted(const Body& body) try {
  body();
  return true;
} catch (const Error&) {
  return false;
}

// Whatever a picture holds, it is fitted to values from 0 to 1.
void fit(const Picture& picture) {
  const Dims dims{1, 3, 5, 4};
  for (const Fit way : {Fit::kStretch, Fit::kCrop, Fit::kPad}) {
    const Tensor tensor = fit_picture(picture, port_of(TENON_F32, dims), dims, {.fit = way}).tensor;
    if (!std::ranges::all_of(tensor.elements<float>(), [](float each) { return each >= 0 && each < 1.001; }))
      std::abort();
  }
}

bool run_jpeg(std::string_view input) {
  return is_accepted([&] { fit(decode_jpeg(input, kSmallPicture)); });
}

// Each chunk's checksum is mended, or few mutations would get past it.
bool run_png(std::string_view input) {
  std::vector<Bytef> bytes(input.begin(), input.end());
  for (size_t at = 8; at + 12 <= bytes.size();) {
    size_t length = 0;
    for (size_t i = 0; i < 4; ++i) length = length << 8 | bytes[at + i];
    if (length > bytes.size() - at - 12) break;
    const uLong sum = crc32_z(0, &bytes[at + 4], length + 4);
    for (size_t i = 0; i < 4; ++i) bytes[at + 8 + length + i] = static_cast<Bytef>(sum >> (24 - 8 * i));
    at += length + 12;
  }
  return is_accepted([&] {
    fit(decode_png({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, kSmallPicture));
  });
}

bool run_wav(std::string_view input) {
  return is_accepted([&] {
    const Sound sound = decode_wav(input);
    const Dims dims{1, 2, 16};
    fit_sound(sound, port_of(TENON_I16, dims), dims, 16000);
    if (sound.channels <= 2 && decode_wav(encode_wav(sound)).samples.size() != sound.samples.size()) std::abort();
  });
}

bool run_npz(std::string_view input) {
  return is_accepted([&] {
    const NpzFile archive(scratch_file("arrays.npz", input), 1 << 20);
    for (const std::string& name : archive.names()) archive.read(name);
  });
}

bool run_values(std::string_view input) {
  const Dims dims{TENON_UNKNOWN, TENON_UNKNOWN};
  bool is_good = false;
  for (const tenon_dtype dtype : {TENON_F16, TENON_U64, TENON_BOOL, TENON_I4})
    is_good = is_accepted([&] { read_values(std::string(input), port_of(dtype, dims), dims); }) || is_good;
  return is_good;
}

}  // namespace

std::vector<Target> input_targets() {
  return {{"jpeg", run_jpeg}, {"png", run_png}, {"wav", run_wav}, {"npz", run_npz}, {"values", run_values}};
}

}  // namespace tenon::fuzz
