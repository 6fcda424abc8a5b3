// The geometry of Resize: each axis's new size, and the weighted taps that make each new element.
#pragma once

#include <cmath>
#include <string_view>
#include <tuple>

#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

using Reals = SmallVector<double>;

inline Reals reals_of(tenon_dtype dtype, const void* data, DimsView dims) {
  Reals values(static_cast<size_t>(element_count(dims)));
  for (size_t i = 0; i < values.size(); ++i) values[i] = load_as<double>(dtype, data, i);
  return values;
}

struct ResizeAxis {
  int64_t input = 0;
  int64_t output = 0;
  double scale = 1;
  double start = 0;  // of the region to crop, as a fraction
  double end = 1;
  bool has_f32_scale = false;  // the node gives the scale, and so it may be a rounded 1/3
};

namespace detail {

inline void keep_aspect_ratio(std::span<ResizeAxis> all, const AxisSet& resized, bool not_larger) {
  double scale = not_larger ? std::numeric_limits<double>::infinity() : 0;
  bool known = true;
  for (size_t i = 0; i < all.size(); ++i) {
    if (resized[i] == 0) continue;
    known &= all[i].input != kUnknown;
    scale = not_larger ? std::min(scale, all[i].scale) : std::max(scale, all[i].scale);
  }
  for (size_t i = 0; i < all.size(); ++i) {
    if (resized[i] == 0) continue;
    all[i].scale = scale;
    all[i].output = known ? convert<int64_t>(scale * static_cast<double>(all[i].input) + 0.5) : kUnknown;
  }
}

}  // namespace detail

// One entry for each of `dims`, which may be unknown. Lists that the node lacks are empty.
template <class Node>
SmallVector<ResizeAxis> resize_axes(const Node& node, DimsView dims, const Reals& roi, const Reals& scales,
                                    DimsView sizes) {
  const DimsView axes = node.integers("axes");
  const size_t count = axes.empty() ? dims.size() : axes.size();
  if (scales.size() + sizes.size() != count || (!scales.empty() && !sizes.empty()))
    invalid("expected either ", count, " scales or ", count, " sizes");
  const bool crops = node.text("coordinate_transformation_mode") == "tf_crop_and_resize" && !roi.empty();
  if (crops && roi.size() != 2 * count) invalid("expected ", 2 * count, " elements in roi");
  const AxisSet resized = reduced_axes(axes, dims.size(), false);
  SmallVector<ResizeAxis> all;
  for (const int64_t dim : dims) all.push_back({dim, dim});
  for (size_t i = 0; i < count; ++i) {
    ResizeAxis& axis = all[axes.empty() ? i : normalize_axis(axes[i], dims.size())];
    if (crops) std::tie(axis.start, axis.end) = std::pair(roi[i], roi[count + i]);
    if (scales.empty()) {
      if (sizes[i] < 0 || (axis.input == 0 && sizes[i] != 0))
        invalid("can't resize an axis of ", axis.input, " to ", sizes[i]);
      axis.output = sizes[i];
      if (axis.input > 0) axis.scale = static_cast<double>(sizes[i]) / static_cast<double>(axis.input);
    } else {
      if (!(scales[i] > 0) || std::isinf(scales[i])) invalid("a scale is ", scales[i], "; expected a number above 0");
      axis.scale = scales[i];
      axis.has_f32_scale = true;
      // In f32, where 0.7 times 10 is 7.
      if (axis.input != kUnknown && axis.scale != 1)
        axis.output = convert<int64_t>(static_cast<float>(axis.scale * static_cast<double>(axis.input)));
    }
  }
  const std::string_view policy = node.text("keep_aspect_ratio_policy");
  if (scales.empty() && policy != "stretch") detail::keep_aspect_ratio(all, resized, policy == "not_larger");
  return all;
}

// The taps along one axis, whose sizes are known and not zero.
class ResizeFilter {
 public:
  template <class Node>
  ResizeFilter(const Node& node, const ResizeAxis& axis)
      : axis_(axis),
        coordinates_(node.text("coordinate_transformation_mode")),
        rounding_(node.text("nearest_mode")),
        reach_(node.text("mode") == "cubic" ? 2 : static_cast<int>(node.text("mode") == "linear")),
        squeeze_(node.integer("antialias") != 0 ? std::min(axis.scale, 1.0) : 1),
        cubic_(node.real("cubic_coeff_a")),
        excludes_outside_(node.integer("exclude_outside") != 0) {}

  bool changes_nothing() const {
    return axis_.input == axis_.output && axis_.scale == 1 && axis_.start == 0 && axis_.end == 1;
  }

  // How many taps each new element has.
  int64_t width() const { return reach_ == 0 ? 1 : 2 * convert<int64_t>(std::ceil(reach_ / squeeze_)); }

  // Writes width() of each for each new element. An element whose first index is -1 takes the extrapolation value.
  void list_taps(int32_t* indexes, float* weights) const {
    if (axis_.input > INT32_MAX) unsupported("an axis of ", axis_.input, " is too long to resize");
    const int64_t taps = width();
    const int64_t last = axis_.input - 1;
    for (int64_t at = 0; at < axis_.output; ++at, indexes += taps, weights += taps) {
      const double source = source_of(static_cast<double>(at));
      const bool outside =
          coordinates_ == "tf_crop_and_resize" && !(source >= 0 && source <= static_cast<double>(last));
      const int64_t first =
          outside ? 0 : convert<int64_t>(reach_ == 0 ? rounded(source) : std::floor(source)) - (taps - 1) / 2;
      const auto weight = [&](int64_t index) {
        if (reach_ == 0 || outside) return 1.0;
        return excludes_outside_ && (index < 0 || index > last)
                   ? 0
                   : curve(std::abs(static_cast<double>(index) - source) * squeeze_);
      };
      double total = 0;
      for (int64_t k = 0; k < taps; ++k) total += weight(first + k);
      for (int64_t k = 0; k < taps; ++k) {
        indexes[k] = outside ? -1 : static_cast<int32_t>(std::clamp<int64_t>(first + k, 0, last));
        weights[k] = static_cast<float>(weight(first + k) / total);
      }
    }
  }

 private:
  // The f32 nearest to 1/3 is above it, so 1 over that is just short of 3. Rounding the quotient to f32 too finds the
  // pixel that was meant, and the one that ONNX Runtime takes.
  double unscaled(double position) const {
    const double quotient = position / axis_.scale;
    return reach_ == 0 && axis_.has_f32_scale && position < 0x1p22 ? static_cast<float>(quotient) : quotient;
  }

  double source_of(double at) const {
    const auto input = static_cast<double>(axis_.input);
    const auto output = static_cast<double>(axis_.output);
    const double ideal = axis_.scale * input;  // the new size before rounding
    const double centred = unscaled(at + 0.5);
    if (coordinates_ == "asymmetric") return unscaled(at);
    if (coordinates_ == "tf_half_pixel_for_nn") return centred;
    if (coordinates_ == "align_corners") return output == 1 ? 0 : at * (input - 1) / (output - 1);
    if (coordinates_ == "pytorch_half_pixel" && output == 1) return 0;
    if (coordinates_ == "half_pixel_symmetric") return input / 2 * (1 - output / ideal) + centred - 0.5;
    if (coordinates_ != "tf_crop_and_resize") return centred - 0.5;
    return (axis_.start + (axis_.end - axis_.start) * (output == 1 ? 0.5 : at / (output - 1))) * (input - 1);
  }

  // A position that is whole or halfway but for rounding counts as exactly so.
  double rounded(double source) const {
    constexpr double kSlack = 1e-9;
    if (rounding_ == "floor") return std::floor(source + kSlack);
    if (rounding_ == "ceil") return std::ceil(source - kSlack);
    const double slack = axis_.has_f32_scale ? 1e-6 : kSlack;
    return rounding_ == "round_prefer_ceil" ? std::floor(source + 0.5 + slack) : std::ceil(source - 0.5 - slack);
  }

  double curve(double x) const {
    if (x >= reach_) return 0;
    if (reach_ == 1) return 1 - x;
    return x <= 1 ? (x - 1) * ((cubic_ + 2) * x * x - x - 1) : cubic_ * (x - 1) * (x - 2) * (x - 2);
  }

  ResizeAxis axis_;
  std::string_view coordinates_;
  std::string_view rounding_;
  int reach_;  // 0 for nearest, 1 for linear and 2 for cubic
  double squeeze_;
  double cubic_;
  bool excludes_outside_;
};

}  // namespace tenon::sdk
