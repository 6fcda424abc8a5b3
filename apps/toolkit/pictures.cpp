#include "toolkit/pictures.hpp"

#include "tenon/sdk/dtype.hpp"
#include "toolkit/resampling.hpp"

namespace tenon::toolkit {
namespace {

using Color = std::array<float, 4>;  // red, green, blue and alpha, from 0 to 255
constexpr size_t kNoAxis = SIZE_MAX;

// Where a tensor of pictures has each axis. One before them all is the batch.
struct Layout {
  size_t channel;
  size_t row;
  size_t column;

  bool has_batch() const { return std::min(channel, row) == 1; }
  int64_t channels(const Dims& dims) const { return channel == kNoAxis ? 1 : dims[channel]; }
  size_t index(const Dims& dims, int64_t item, int64_t c, int64_t y, int64_t x) const {
    const int64_t pixel = y * dims[column] + x;
    const int64_t area = dims[row] * dims[column];
    return static_cast<size_t>(item * area * channels(dims) +
                               (channel < row ? c * area + pixel : pixel * channels(dims) + c));
  }
};

std::optional<Layout> layout_of(const Dims& dims, bool takes_maps) {
  if (dims.size() == 2 && takes_maps) return Layout{kNoAxis, 0, 1};
  if (dims.size() != 3 && dims.size() != 4) return std::nullopt;
  const size_t first = dims.size() - 3;
  const Layout planes{first, first + 1, first + 2};
  const Layout pixels{first + 2, first, first + 1};
  for (const int64_t channels : {3, 1, 4}) {
    // A lone axis of one in front of two others is more often a batch.
    if (channels != 3 && dims.size() == 3 && !takes_maps) break;
    if (dims[first] == channels) return planes;
    if (dims.back() == channels) return pixels;
  }
  if (dims.size() == 4 && dims[1] == TENON_UNKNOWN) return planes;
  return dims.size() == 3 && takes_maps ? std::optional(Layout{kNoAxis, 1, 2}) : std::nullopt;
}

// A picture as it is meant to be seen.
class Upright {
 public:
  explicit Upright(const Picture& picture) : origin_(picture.row(0)), down_(4 * picture.width) {
    const int turn = picture.orientation;
    if (turn == 2 || turn == 3 || turn == 7 || turn == 8) origin_ -= (across_ = -across_) * (picture.width - 1);
    if (turn == 3 || turn == 4 || turn == 6 || turn == 7) origin_ -= (down_ = -down_) * (picture.height - 1);
    if (turn >= 5) std::swap(across_, down_);
    width = turn >= 5 ? picture.height : picture.width;
    height = turn >= 5 ? picture.width : picture.height;
  }

  const uint8_t* at(int64_t y, int64_t x) const { return origin_ + y * down_ + x * across_; }

  int64_t width = 0;
  int64_t height = 0;

 private:
  const uint8_t* origin_;
  int64_t across_ = 4;
  int64_t down_;
};

// Which of the picture's rows, or columns, make which of the tensor's.
struct Axis {
  // `scale` is the tensor's pixels for one of the picture's.
  Axis(int64_t size, int64_t wanted, double scale) {
    const int64_t count = std::clamp<int64_t>(std::llround(static_cast<double>(size) * scale), 1, wanted);
    const double length = count < wanted ? static_cast<double>(size)
                                         : std::min(static_cast<double>(size), static_cast<double>(wanted) / scale);
    margin = (wanted - count) / 2;
    taps = pixel_taps(size, (static_cast<double>(size) - length) / 2, length, count);
  }

  int64_t margin;
  std::vector<Taps> taps;
};

// Calls `put(y, x, color)` for each pixel that isn't padding. Returns whether it laid anything over white.
template <class Put>
bool scale(const Upright& picture, const Axis& rows, const Axis& columns, bool keeps_alpha, const Put& put) {
  bool is_flattened = false;
  std::vector<Color> line(static_cast<size_t>(picture.width));
  for (int64_t y = rows.margin; const Taps& down : rows.taps) {
    std::ranges::fill(line, Color{});
    for (int64_t x = 0; x < picture.width; ++x) {
      Color& sum = line[static_cast<size_t>(x)];
      for (int64_t from = down.first; const float weight : down.weights) {
        const uint8_t* pixel = picture.at(from++, x);
        const float clear = keeps_alpha ? 0 : static_cast<float>(255 - pixel[3]) / 255;
        is_flattened = is_flattened || clear != 0;
        for (size_t c = 0; c < 4; ++c) sum[c] += weight * (static_cast<float>(pixel[c]) * (1 - clear) + 255 * clear);
      }
    }
    for (int64_t x = columns.margin; const Taps& across : columns.taps) {
      Color sum{};
      for (auto from = static_cast<size_t>(across.first); const float weight : across.weights) {
        for (size_t c = 0; c < 4; ++c) sum[c] += weight * line[from][c];
        ++from;
      }
      put(y, x++, sum);
    }
    ++y;
  }
  return is_flattened;
}

// From a colour to a model's channels.
class Scaling {
 public:
  Scaling(const tenon_port& port, int64_t channels, const PixelOptions& options)
      : channels_(channels), is_whole_(!sdk::is_float(port.dtype)), options_(options) {
    if (is_whole_ && !(options.mean.empty() && options.deviation.empty()))
      throw UsageError(concat("input ", quote(port.name), " takes whole numbers, so it has no mean or deviation"));
    if (is_whole_) {
      options_.least = port.dtype == TENON_I8 ? -128 : 0;
      options_.most = options_.least + 255;
    }
    for (const std::vector<double>& list : {options.mean, options.deviation}) {
      if (list.size() > 1 && std::ssize(list) != channels && !(list.size() == 3 && channels == 4)) {
        throw UsageError(concat("the mean and the deviation need a number for each channel, and input ",
                                quote(port.name), " has ", channels, ", not ", list.size()));
      }
    }
  }

  double of(const Color& color, size_t c) const {
    const double grey = 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2];
    const double level = channels_ == 1 ? grey : color[options_.is_bgr && c < 3 ? 2 - c : c];
    const auto own = [c](const std::vector<double>& list, double otherwise) {
      return list.size() == 1 && c < 3 ? list[0] : c < list.size() ? list[c] : otherwise;
    };
    const double value = options_.least + level / 255 * (options_.most - options_.least);
    return is_whole_ ? std::round(value) : (value - own(options_.mean, 0)) / own(options_.deviation, 1);
  }

  std::string text() const {
    const auto list = [](const std::vector<double>& numbers) {
      std::vector<std::string> words;
      words.reserve(numbers.size());
      for (const double number : numbers) words.push_back(number_text(number));
      return joined(words, ",");
    };
    std::string text = concat(channels_ == 1    ? "grey"
                              : options_.is_bgr ? "BGR"
                                                : "RGB",
                              channels_ == 4 ? "A" : "", " from ", options_.least, " to ", options_.most);
    if (!options_.mean.empty()) text += ", less " + list(options_.mean);
    if (!options_.deviation.empty()) text += ", divided by " + list(options_.deviation);
    return text;
  }

 private:
  int64_t channels_;
  bool is_whole_;
  PixelOptions options_;
};

// A side that is free keeps the picture's size, or its proportion to the other.
void settle_sizes(Dims& dims, const Layout& layout, const Upright& picture) {
  int64_t& height = dims[layout.row];
  int64_t& width = dims[layout.column];
  const double shape = static_cast<double>(picture.width) / static_cast<double>(picture.height);
  if (height == TENON_UNKNOWN && width == TENON_UNKNOWN) height = picture.height;
  if (height == TENON_UNKNOWN) height = std::max<int64_t>(std::llround(static_cast<double>(width) / shape), 1);
  if (width == TENON_UNKNOWN) width = std::max<int64_t>(std::llround(static_cast<double>(height) * shape), 1);
  if (layout.channel != kNoAxis && dims[layout.channel] == TENON_UNKNOWN) dims[layout.channel] = 3;
  std::ranges::replace(dims, TENON_UNKNOWN, 1);
}

// The values for black and for white: the usual range that the tensor keeps near to, or else its own.
std::pair<double, double> range_of(const std::vector<float>& values, tenon_dtype dtype) {
  const auto [least, most] = std::ranges::minmax(values);
  if (least > -0.25 && most < 1.25) return {0, 1};
  if (least > -1.25 && most < 1.25) return {-1, 1};
  if (dtype == TENON_U8 || least == most || (least > -64 && most > 32 && most < 320)) return {0, 255};
  return {least, most};
}

}  // namespace

PixelOptions PixelOptions::named(std::string_view name) {
  if (name == "0..1") return {};
  if (name == "imagenet") return {0, 1, {0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}};
  if (name == "-1..1") return {-1, 1};
  if (name == "0..255") return {0, 255};
  throw UsageError("pixels are 0..1, imagenet, -1..1 or 0..255, not " + quote(name));
}

Fitted fit_picture(const Picture& picture, const tenon_port& port, Dims dims, const PixelOptions& options) {
  // A free axis of a matrix counts sentences or samples.
  const bool takes_maps = dims.size() >= 2 && dims.back() > 1 && dims[dims.size() - 2] > 1;
  const std::optional<Layout> layout = layout_of(dims, takes_maps);
  if (!layout || !sdk::is_scalar(port.dtype) || std::ranges::count(dims, 0) != 0)
    refuse("input ", quote(port.name), " is ", type_text(port), ", which is no picture");
  const Upright upright(picture);
  settle_sizes(dims, *layout, upright);
  const int64_t height = dims[layout->row];
  const int64_t width = dims[layout->column];
  if (height > kMostPixels / width) refuse("a picture can't be scaled to over ", kMostPixels, " pixels");
  const int64_t channels = layout->channels(dims);
  const int64_t items = layout->has_batch() ? dims[0] : 1;
  const Scaling scaling(port, channels, options);
  const Tensor tensor(port.dtype, dims);
  void* const data = tensor.bytes().data();
  const auto put = [&](int64_t y, int64_t x, const Color& color) {
    for (int64_t c = 0; c < channels; ++c)
      sdk::store_as(port.dtype, data, layout->index(dims, 0, c, y, x), scaling.of(color, static_cast<size_t>(c)));
  };

  double down = static_cast<double>(height) / static_cast<double>(upright.height);
  double across = static_cast<double>(width) / static_cast<double>(upright.width);
  const bool is_alike = std::abs(static_cast<double>(upright.width) * down - static_cast<double>(width)) < 1 ||
                        std::abs(static_cast<double>(upright.height) * across - static_cast<double>(height)) < 1;
  if (options.fit != Fit::kStretch && !is_alike)
    down = across = options.fit == Fit::kCrop ? std::max(down, across) : std::min(down, across);
  for (int64_t i = 0; options.fit == Fit::kPad && i < height * width; ++i) put(i / width, i % width, {0, 0, 0, 255});
  const bool is_flattened =
      scale(upright, Axis(upright.height, height, down), Axis(upright.width, width, across), channels == 4, put);
  const std::span<std::byte> first = tensor.bytes().first(tensor.bytes().size() / static_cast<size_t>(items));
  for (int64_t item = 1; item < items; ++item) std::ranges::copy(first, first.data() + item * std::ssize(first));

  constexpr std::array kFits{"stretched", "scaled and cropped", "scaled and padded with black"};
  std::vector<std::string> steps{concat(upright.width, 'x', upright.height, " pixels")};
  if (picture.orientation != 1) steps.emplace_back("turned upright");
  if (is_flattened) steps.emplace_back("laid over white");
  if (height != upright.height || width != upright.width)
    steps.push_back(
        concat(is_alike ? "scaled" : kFits.at(static_cast<size_t>(options.fit)), " to ", width, 'x', height));
  if (items > 1) steps.push_back(concat("repeated ", items, " times"));
  return {tensor, joined(steps) + "; " + scaling.text()};
}

std::optional<Drawing> draw(const Tensor& tensor, const DrawingOptions& options) {
  const Dims dims(tensor.dims().begin(), tensor.dims().end());
  const std::optional<Layout> layout = layout_of(dims, options.takes_maps);
  if (!layout || !sdk::is_scalar(tensor.dtype()) || dims[layout->row] < 2 || dims[layout->column] < 2)
    return std::nullopt;
  const int64_t batch = layout->has_batch() ? dims[0] : 1;
  const int64_t first = options.item.value_or(0);
  const int64_t items = options.item ? 1 : batch;
  if (first >= batch) return std::nullopt;
  const int64_t height = dims[layout->row];
  const int64_t channels = layout->channels(dims);
  Drawing drawing;
  drawing.picture.allocate(dims[layout->column], items * height);

  std::vector<float> values(layout->index(dims, items, 0, 0, 0));
  const void* const data = tensor.bytes().data();
  for (size_t i = 0, start = layout->index(dims, first, 0, 0, 0); i < values.size(); ++i) {
    const auto value = sdk::load_as<float>(tensor.dtype(), data, start + i);
    values[i] = std::isfinite(value) ? value : 0;
  }
  const auto [least, most] = range_of(values, tensor.dtype());
  for (int64_t y = 0; y < items * height; ++y) {
    uint8_t* sample = drawing.picture.row(y);
    for (int64_t x = 0; x < drawing.picture.width; ++x) {
      for (int64_t c = 0; c < 4; ++c) {
        const int64_t own = channels == 1 ? 0 : options.is_bgr && c < 3 ? 2 - c : c;
        const double value =
            c == 3 && channels != 4 ? most : values[layout->index(dims, y / height, own, y % height, x)];
        *sample++ = static_cast<uint8_t>(std::lround(std::clamp((value - least) / (most - least), 0.0, 1.0) * 255));
      }
    }
  }
  drawing.how = concat(drawing.picture.width, 'x', height, " pixels, with ", number_text(least, 4), " as black and ",
                       number_text(most, 4), " as white", items > 1 ? concat("; ", items, " in a column") : "");
  return drawing;
}

}  // namespace tenon::toolkit
