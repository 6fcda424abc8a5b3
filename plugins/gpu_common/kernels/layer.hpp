// Sliding windows and epilogues, which products and the window kernel share, and that kernel itself.
#pragma once

#include "kernels/chain.hpp"
#include "tenon/sdk/window.hpp"

namespace tenon::gpu {

#include "kernels/layer.h"
#include "kernels/window.h"

inline constexpr size_t kMostWindowAxes = 3;

// One invocation visits every tap of a depthwise or pooling window.
inline constexpr int64_t kMostWindowTaps = 8192;

// Windows over images whose channels are in vectors. The strides count elements.
struct Geometry {
  sdk::Window window;
  Dims strides;  // of the image, then of each axis of the window

  static Geometry of_rows(int64_t stride) { return {{}, {stride}}; }

  int64_t taps() const;
  bool is_padded() const;
  Layer layer() const;
};

struct Epilogue {
  Tensor bias{};   // [batch..., 1, columns] in vectors, or absent
  Tensor other{};  // of the result's shape, with whole vectors along its rows, or absent
  int other_role = OTHER_RESIDUAL;
  Activation activation{};

  // Does the same after the chain's last op. Here the tensors may lie anyhow.
  Chain& apply(Chain& chain) const;
};

// Sets all that layer.h lists. `result` is [..., rows, columns].
template <class AnyLaunch>
void describe_layer(AnyLaunch& launch, const Geometry& geometry, const Tensor& a, const Epilogue& epilogue,
                    const Tensor& result) {
  Layer& layer = launch.parameters.layer = geometry.layer();
  layer.other_pitch = epilogue.other ? epilogue.other.strides[epilogue.other.rank() - 2] / 4 : 0;
  layer.result_pitch = result.strides[result.rank() - 2] / 4;
  layer.alpha = epilogue.activation.alpha;
  layer.beta = epilogue.activation.beta;
  auto& constants = launch.constants;
  constants.axes = std::ssize(geometry.window);
  constants.is_padded = geometry.is_padded() ? 1 : 0;
  std::tie(constants.taps_x, constants.stride_x, constants.dilation_x, constants.pad_x) =
      std::tie(layer.x.taps, layer.x.stride, layer.x.dilation, layer.x.pad_before);
  std::tie(constants.taps_y, constants.stride_y, constants.dilation_y, constants.pad_y) =
      std::tie(layer.y.taps, layer.y.stride, layer.y.dilation, layer.y.pad_before);
  constants.a_format = format_of(a);
  constants.bias_format = format_of(epilogue.bias);
  constants.other_format = format_of(epilogue.other);
  constants.other_role = epilogue.other_role;
  constants.activation = epilogue.activation.op;
  constants.result_format = format_of(result);
  launch.bindings.a = a;
  launch.bindings.bias = epilogue.bias;
  launch.bindings.other = epilogue.other;
  launch.bindings.result = result;
}

struct WindowLayer {
  int kind = WINDOW_DEPTHWISE;
  Tensor x;  // in vectors
  Geometry geometry;
  Tensor weights{};  // [1, taps, channels] in vectors, for a depthwise convolution
  bool counts_padding = false;
  Epilogue epilogue{};
};

// `result` is [pixels, channels], with room for whole vectors.
void slide_window(Recorder& recorder, const WindowLayer& layer, const Tensor& result);

}  // namespace tenon::gpu
