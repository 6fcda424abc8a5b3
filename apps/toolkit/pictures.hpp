// Between pictures and tensors.
#pragma once

#include "toolkit/formats/picture_files.hpp"
#include "toolkit/sizes.hpp"

namespace tenon::toolkit {

// What becomes of a picture whose proportions aren't the input's.
enum class Fit { kStretch, kCrop, kPad };

// What a model expects of a pixel, which its file doesn't say.
struct PixelOptions {
  // The names of the usual ranges: "0..1", "imagenet", "-1..1" and "0..255". Throws for any other.
  static PixelOptions named(std::string_view name);

  double least = 0;  // for black
  double most = 1;
  std::vector<double> mean{};  // then subtracted; one, or one for each of the model's channels
  std::vector<double> deviation{};
  bool is_bgr = false;
  Fit fit = Fit::kStretch;
};

// `dims` are the input's, with the sizes that are still free unknown.
Fitted fit_picture(const Picture& picture, const tenon_port& port, Dims dims, const PixelOptions& options);

struct Drawing {
  Picture picture;
  std::string how;  // which values became black and white
};

struct DrawingOptions {
  bool is_bgr = false;
  bool takes_maps = false;      // whether any matrix will do, as a grey picture
  std::optional<int64_t> item;  // of a batch; by default all, one below the other
};

// Nothing if the tensor doesn't look like pictures.
std::optional<Drawing> draw(const Tensor& tensor, const DrawingOptions& options);

}  // namespace tenon::toolkit
