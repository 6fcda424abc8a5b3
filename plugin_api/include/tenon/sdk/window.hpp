// The geometry of a sliding window, for convolution and pooling.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "tenon/sdk/shape.hpp"

namespace tenon::sdk {

// Output position `o` reads input positions `o * stride - pad_before + k * dilation`, for k below `kernel`.
struct WindowAxis {
  int64_t input = 0;
  int64_t output = 0;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t pad_before = 0;
  int64_t pad_after = 0;

  int64_t extent() const { return (kernel - 1) * dilation + 1; }
};

using Window = SmallVector<WindowAxis, 3>;

namespace detail {

inline int64_t window_setting(std::string_view name, DimsView values, size_t count, size_t index, int64_t least) {
  constexpr int64_t kMost = (int64_t{1} << 31) - 1;
  if (values.empty()) return least;
  if (values.size() != count) invalid("expected ", count, " ", name, ", got ", values);
  if (values[index] < least || values[index] > kMost) {
    invalid(name, " must be between ", least, " and ", kMost, ", got ", values);
  }
  return values[index];
}

inline void place_window(WindowAxis& axis, std::string_view auto_pad, bool ceil_mode) {
  if (auto_pad != "NOTSET") axis.pad_before = axis.pad_after = 0;
  if (auto_pad == "SAME_UPPER" || auto_pad == "SAME_LOWER") {
    axis.output = ceil_div(axis.input, axis.stride);
    const int64_t total = std::max<int64_t>((axis.output - 1) * axis.stride + axis.extent() - axis.input, 0);
    axis.pad_before = auto_pad == "SAME_UPPER" ? total / 2 : total - total / 2;
    axis.pad_after = total - axis.pad_before;
    return;
  }
  const int64_t padded = axis.input + axis.pad_before + axis.pad_after;
  const int64_t room = padded - axis.extent() + (ceil_mode ? axis.stride - 1 : 0);
  if (room < 0) invalid("a window of ", axis.extent(), " does not fit an axis of ", padded, ", padding included");
  axis.output = room / axis.stride + 1;
  // Rounding up never adds a window that starts beyond the input.
  if (ceil_mode && (axis.output - 1) * axis.stride >= axis.input + axis.pad_before) --axis.output;
}

}  // namespace detail

// `input` and `kernel` hold the spatial dimensions only. `node` gives strides, dilations, pads, auto_pad and ceil_mode.
template <class Node>
Window sliding_window(const Node& node, DimsView input, DimsView kernel) {
  const size_t rank = input.size();
  if (kernel.size() != rank) invalid("the kernel ", shape_text(kernel), " does not suit ", rank, " spatial axes");
  const bool ceil_mode = node.has("ceil_mode") && node.integer("ceil_mode") != 0;
  Window window(rank);
  for (size_t i = 0; i < rank; ++i) {
    WindowAxis& axis = window[i];
    axis.input = input[i];
    axis.output = kUnknown;
    axis.stride = detail::window_setting("strides", node.integers("strides"), rank, i, 1);
    axis.dilation = detail::window_setting("dilations", node.integers("dilations"), rank, i, 1);
    axis.pad_before = detail::window_setting("pads", node.integers("pads"), 2 * rank, i, 0);
    axis.pad_after = detail::window_setting("pads", node.integers("pads"), 2 * rank, rank + i, 0);
    if (kernel[i] == kUnknown) continue;
    axis.kernel = detail::window_setting("kernel sizes", kernel, rank, i, 1);
    if (axis.input != kUnknown) detail::place_window(axis, node.text("auto_pad"), ceil_mode);
  }
  return window;
}

// For ConvTranspose: the window of the convolution that it is the gradient of, whose `output` is `input` here, and
// whose `input` is the result. A pad may be negative. `node` gives output_padding and output_shape too.
template <class Node>
Window transposed_window(const Node& node, DimsView input, DimsView kernel) {
  Window window = sliding_window(node, Dims(input.size(), kUnknown), kernel);
  const std::string_view auto_pad = node.text("auto_pad");
  DimsView wanted = node.integers("output_shape");
  if (wanted.size() == input.size() + 2) wanted = wanted.subspan(2);
  for (size_t i = 0; i < window.size(); ++i) {
    WindowAxis& axis = window[i];
    axis.output = input[i];
    const int64_t extra = detail::window_setting("output_padding", node.integers("output_padding"), input.size(), i, 0);
    const int64_t reach = axis.extent() + extra - axis.stride;  // beyond a stride for each input
    if (auto_pad == "VALID") axis.pad_before = axis.pad_after = 0;
    if (!wanted.empty()) axis.input = detail::window_setting("output_shape", wanted, input.size(), i, 0);
    if (kernel[i] == kUnknown || (!wanted.empty() && input[i] == kUnknown)) continue;
    const int64_t stretched = element_count(Dims{input[i], axis.stride});
    if (!wanted.empty() || auto_pad.starts_with("SAME")) {
      const int64_t total = wanted.empty() ? reach : stretched + reach - axis.input;
      axis.pad_before = std::max<int64_t>(auto_pad == "SAME_UPPER" ? total / 2 : total - total / 2, 0);
      axis.pad_after = total - axis.pad_before;
    }
    axis.pad_after -= extra;
    if (input[i] == kUnknown) continue;
    axis.input = stretched + reach - extra - axis.pad_before - axis.pad_after;
    if (axis.input < 0) invalid("the pads crop more than there is of spatial axis ", i);
  }
  return window;
}

}  // namespace tenon::sdk
