#include "pictures.hpp"

namespace tenon::studio {
namespace {

// Where a tensor of images has each axis.
struct Layout {
  size_t channel;
  size_t row;
  size_t column;

  size_t index(std::span<const int64_t> dims, int64_t c, int64_t y, int64_t x) const {
    return static_cast<size_t>(channel < row ? (c * dims[row] + y) * dims[column] + x
                                             : (y * dims[column] + x) * dims[channel] + c);
  }
};

std::optional<Layout> layout_of(std::span<const int64_t> dims) {
  if (dims.size() != 3 && dims.size() != 4) return std::nullopt;
  const size_t first = dims.size() - 3;
  // A lone axis of one in front of two others is more often a batch.
  const auto is_channels = [&](int64_t size) { return size == 3 || (dims.size() == 4 && (size == 1 || size == 4)); };
  if (is_channels(dims[first])) return Layout{first, first + 1, first + 2};
  if (is_channels(dims.back())) return Layout{first + 2, first, first + 1};
  return std::nullopt;
}

float scaled(int byte, int64_t channel, Scaling scaling) {
  constexpr std::array kMeans{0.485F, 0.456F, 0.406F, 0.0F};
  constexpr std::array kDeviations{0.229F, 0.224F, 0.225F, 1.0F};
  const float share = static_cast<float>(byte) / 255;
  switch (scaling) {
    case Scaling::kImageNet:
      return (share - kMeans.at(static_cast<size_t>(channel))) / kDeviations.at(static_cast<size_t>(channel));
    case Scaling::kMinusOneToOne: return share * 2 - 1;
    case Scaling::kBytes: return static_cast<float>(byte);
    default: return share;
  }
}

template <class T>
std::vector<double> widened(const Tensor& tensor, size_t first, size_t count) {
  const std::span<T> all =
      std::span(reinterpret_cast<T*>(tensor.bytes().data()), tensor.bytes().size() / sizeof(T)).subspan(first);
  std::vector<double> numbers(std::min(count, all.size()));
  std::ranges::transform(all.first(numbers.size()), numbers.begin(), [](T each) { return static_cast<double>(each); });
  return numbers;
}

}  // namespace

QString type_text(tenon_dtype dtype, std::span<const int64_t> dims) {
  QStringList sizes;
  for (const int64_t size : dims) sizes.append(size == TENON_UNKNOWN ? "?" : QString::number(size));
  return tenon_dtype_name(dtype) + ('[' + sizes.join(',') + ']');
}

Tensor read_input(const QString& file, const tenon_port& port, Scaling scaling) {
  if (file.endsWith(".npy", Qt::CaseInsensitive) || file.endsWith(".pb", Qt::CaseInsensitive))
    return Tensor::load(file.toStdString());
  const auto refuse = [&](const QString& why) { throw Error(TENON_INVALID, (file + ": " + why).toStdString()); };
  QImageReader reader(file);
  reader.setAutoTransform(true);
  reader.setDecideFormatFromContent(true);
  QImage image = reader.read();
  if (image.isNull()) refuse(reader.errorString() + ". An input is an image, a .npy file or a .pb file.");
  std::vector<int64_t> dims(port.shape.dims, port.shape.dims + std::max<int64_t>(port.shape.rank, 0));
  const std::optional<Layout> layout = layout_of(dims);
  if (!layout || (port.dtype != TENON_F32 && port.dtype != TENON_F16 && port.dtype != TENON_U8))
    refuse(QString("input \"%1\" is %2, which is no image. Give it a .npy file.")
               .arg(port.name, type_text(port.dtype, dims)));
  if (dims[layout->row] == TENON_UNKNOWN) dims[layout->row] = image.height();
  if (dims[layout->column] == TENON_UNKNOWN) dims[layout->column] = image.width();
  if (dims[0] == TENON_UNKNOWN) dims[0] = 1;
  Tensor tensor(port.dtype, dims);
  image = image
              .scaled(static_cast<int>(dims[layout->column]), static_cast<int>(dims[layout->row]),
                      Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
              .convertToFormat(QImage::Format_RGBA8888);
  std::byte* const data = tensor.bytes().data();
  const int64_t channels = dims[layout->channel];
  for (int y = 0; y < image.height() && data != nullptr && dims[0] != 0; ++y) {
    const uchar* pixel = image.constScanLine(y);
    for (int x = 0; x < image.width(); ++x, pixel += 4) {
      for (int64_t c = 0; c < channels; ++c) {
        const int byte = channels == 1 ? qGray(pixel[0], pixel[1], pixel[2]) : pixel[c];
        const size_t at = layout->index(dims, c, y, x);
        if (port.dtype == TENON_U8) data[at] = static_cast<std::byte>(byte);
        if (port.dtype == TENON_F32) reinterpret_cast<float*>(data)[at] = scaled(byte, c, scaling);
        if (port.dtype == TENON_F16) reinterpret_cast<qfloat16*>(data)[at] = qfloat16(scaled(byte, c, scaling));
      }
    }
  }
  return tensor;
}

std::vector<double> numbers_in(const Tensor& tensor, size_t first, size_t count) {
  switch (tensor.dtype()) {
    case TENON_F32: return widened<float>(tensor, first, count);
    case TENON_F64: return widened<double>(tensor, first, count);
    case TENON_F16: return widened<qfloat16>(tensor, first, count);
    case TENON_I64: return widened<int64_t>(tensor, first, count);
    case TENON_I32: return widened<int32_t>(tensor, first, count);
    case TENON_I8: return widened<int8_t>(tensor, first, count);
    case TENON_BOOL:
    case TENON_U8: return widened<uint8_t>(tensor, first, count);
    default: return {};
  }
}

QImage picture_of(const Tensor& tensor, int64_t item) {
  const std::span<const int64_t> dims = tensor.dims();
  const std::optional<Layout> layout = layout_of(dims);
  if (!layout || dims[layout->row] < 2 || dims[layout->column] < 2 || item >= (dims.size() == 4 ? dims[0] : 1))
    return {};
  const int64_t channels = dims[layout->channel];
  const auto count = static_cast<size_t>(channels * dims[layout->row] * dims[layout->column]);
  std::vector<double> values = numbers_in(tensor, count * static_cast<size_t>(item), count);
  QImage image(static_cast<int>(dims[layout->column]), static_cast<int>(dims[layout->row]), QImage::Format_RGBX8888);
  if (values.empty() || image.isNull()) return {};
  std::ranges::replace_if(
      values, [](double each) { return !std::isfinite(each); }, 0);
  auto [least, most] = std::ranges::minmax(values);
  if (least > -0.25 && most < 1.25) {
    std::tie(least, most) = std::pair(0, 1);
  } else if (least == most || (least > -64 && most > 32 && most < 320)) {
    std::tie(least, most) = std::pair(0, 255);
  }
  for (int y = 0; y < image.height(); ++y) {
    uchar* pixel = image.scanLine(y);
    for (int x = 0; x < image.width(); ++x, pixel += 4) {
      for (int c = 0; c < 3; ++c) {
        const double share = (values[layout->index(dims, channels == 1 ? 0 : c, y, x)] - least) / (most - least);
        pixel[c] = static_cast<uchar>(std::lround(std::clamp(share, 0.0, 1.0) * 255));
      }
      pixel[3] = 255;
    }
  }
  return image;
}

}  // namespace tenon::studio
